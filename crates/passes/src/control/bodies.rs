//! Small questions about function bodies, and operations on them.

use std::collections::HashSet;

use tailor_llvm::{Function, Value};
use tailor_model::fp::{FastMath, Request};

use super::facts::OWN_SETTINGS;
use crate::context::Context;
use crate::fp;

/// A copy of a function that only this file can call.
pub fn private_copy<'m>(function: Function<'m>, suffix: &str) -> Function<'m> {
    let copy = function.duplicate();
    copy.set_name(&format!("{}.{suffix}", function.name()));
    copy.make_local();
    copy
}

/// Attributes that later passes must still find on the function that has them.
const OWN_SEMANTICS: [&str; 3] = ["strictfp", Request::PRECISE, OWN_SETTINGS];

/// Inlines the `always_inline` functions and the wrappers that a function calls, and those that they call.
/// What is inlined loses the `dropped` flags.
pub fn inline_forced(function: Function, dropped: FastMath) {
    /// Deeper than any library nests them, and an end to those that call each other.
    const MAX_DEPTH: usize = 16;
    for _ in 0..MAX_DEPTH {
        let is_forced = |callee: Function| {
            let has = |name| callee.attributes().has(name);
            (has("alwaysinline") || has(Request::WRAPPER))
                && !OWN_SEMANTICS.into_iter().any(has)
                && can_inline(callee)
        };
        let calls: Vec<_> = function
            .calls()
            .filter(|call| {
                !call.attributes().has("noinline") && call.callee().is_some_and(is_forced)
            })
            .collect();
        if calls.into_iter().filter(|&call| fp::inline_without(call, dropped, drop)).count() == 0 {
            return;
        }
    }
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

/// The functions whose instructions use a symbol, directly or through constants.
pub fn users_of(symbol: Value<'_>) -> Vec<Function<'_>> {
    let through = |user| match Value::as_inst(user) {
        Some(inst) => vec![inst.function()],
        None if user.as_global().is_none() => users_of(user),
        None => Vec::new(),
    };
    symbol.users().into_iter().flat_map(through).collect()
}
