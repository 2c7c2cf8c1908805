//! Calls that `-fveclib` lets the vectorizers replace. Such a library's routines round differently
//! from the scalar ones and from each other, and LLVM picks one by width alone.

use tailor_llvm::{Function, Inst};
use tailor_model::fp::FastMath;

use crate::ir::float::flags_of;
use crate::pass::Context;

/// Every call in a function that has a vector routine.
pub fn replaceable<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> Vec<Inst<'m>> {
    let is_scalar = |call: &Inst| call.ty().holds_float() && !call.ty().is_vector();
    let mut calls: Vec<_> = function.calls().filter(is_scalar).collect();
    if !calls.is_empty() {
        let _forgotten_at_the_end = cx.host.analyze(function);
        calls.retain(|&call| cx.host.has_vector_routine(call));
    }
    calls
}

/// Whether the user has not given up this call's exact result.
pub fn is_strict(call: Inst) -> bool {
    !flags_of(call).contains(FastMath::AFN | FastMath::REASSOC)
}

pub fn is_in_loop<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let strict: Vec<_> =
        replaceable(cx, function).into_iter().filter(|&at| is_strict(at)).collect();
    !strict.is_empty() && {
        let analysis = cx.host.analyze(function);
        strict.iter().any(|call| analysis.loop_of(call.block()).is_some())
    }
}
