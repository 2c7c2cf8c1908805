//! Calls that `-fveclib` lets the vectorizers replace. Such a library's routines round differently
//! from the scalar ones and from each other, and LLVM picks one by width alone.

use tailor_llvm::{Function, Inst};
use tailor_model::fp::FastMath;

use crate::ir::float::flags_of;
use crate::pass::Context;

/// Every call in a function that has a vector routine.
pub fn replaceable<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> Vec<Inst<'m>> {
    let _forgotten_at_the_end = cx.host.analyze(function);
    function.calls().filter(|&call| is_replaceable(cx, call)).collect()
}

/// An `Analysis` of the call's function must live.
pub fn is_replaceable<'m>(cx: &Context<'_, 'm>, call: Inst<'m>) -> bool {
    call.ty().holds_float() && !call.ty().is_vector() && cx.host.has_vector_routine(call)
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
