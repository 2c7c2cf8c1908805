//! Small questions about function bodies, and operations on them.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst};
use tailor_model::fp::FastMath;

use crate::fp::Wrappers;
use crate::ir::{Facts, names, users_of};
use crate::pass::Context;

/// A copy of a function that only this file can call.
pub fn private_copy<'m>(function: Function<'m>, suffix: &str) -> Function<'m> {
    let copy = function.duplicate();
    copy.set_name(&format!("{}.{suffix}", function.name()));
    copy.make_local();
    copy
}

/// Inlines the `always_inline` functions and the wrappers that a function calls, and those that they call.
/// What is inlined loses the `dropped` flags.
pub fn inline_forced(function: Function, dropped: FastMath) {
    let is_forced = |call: Inst| {
        let Some(callee) = call.callee() else { return false };
        let has = |name| callee.attributes().has(name);
        // Later passes must still find these on the function that has them.
        let has_own_semantics = has("strictfp")
            || callee.has_fact(names::PRECISE)
            || callee.has_fact(names::OWN_SETTINGS);
        (has("alwaysinline") || callee.has_fact(names::WRAPPER))
            && !has_own_semantics
            && !call.attributes().has("noinline")
            && can_inline(callee)
    };
    Wrappers::new(dropped, is_forced).inline_parts(function);
}

/// The functions that have a loop, or call one that has.
pub fn looping<'m>(cx: &Context<'_, 'm>) -> HashSet<Function<'m>> {
    with_users(cx.module.definitions().into_iter().filter(|&at| has_loop(cx, at)).collect())
}

/// These functions, and all that use them, directly or not.
pub fn with_users(mut open: Vec<Function<'_>>) -> HashSet<Function<'_>> {
    let mut found: HashSet<_> = open.iter().copied().collect();
    while let Some(function) = open.pop() {
        open.extend(users_of(function.into()).into_iter().filter(|&user| found.insert(user)));
    }
    found
}

pub fn has_loop<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    !cx.host.analyze(function).loops().is_empty()
}

/// Whether a call of this function can be replaced by its body.
pub fn can_inline(callee: Function) -> bool {
    !callee.is_declaration()
        && !callee.is_interposable()
        && !callee.attributes().has("presplitcoroutine")
        && !callee.has_address_taken_block()
        && !callee.signature().is_variadic()
        && callee.calls().all(|call| call.callee() != Some(callee))
}
