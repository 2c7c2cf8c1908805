//! Keeps a pragma's target out of the inline functions that baseline code shares.
//!
//! It could get there in two ways: baseline code of this file calls a function from a header
//! that was included under the pragma, or the linker gives another file this file's copy.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Function, Linkage};
use tailor_model::function_options::Origin;

use super::bodies::{has_loop, private_copy};
use super::file::File;
use super::needs::Needy;
use crate::ir::{self, Facts, Named, names, settings, users_of};
use crate::pass::Context;
use crate::queries;

pub fn separate<'m>(cx: &Context<'_, 'm>, file: &File, needy: &Needy<'m>) {
    let given: Vec<_> = cx
        .module
        .definitions()
        .into_iter()
        .filter(|&at| at.has_fact(names::GIVEN_TARGET))
        .collect();
    let is_pragmas = |at: &Function| at.fact(names::GIVEN_TARGET) != Some(Origin::Header);
    let under_pragma: Vec<_> = given.iter().copied().filter(is_pragmas).collect();
    let narrowed = wanted_by_baseline(cx, file, &given, needy);
    split(file, &narrowed);

    // Other files compile these otherwise, even if only because their macros differ.
    let has_other_meaning = |at: &Function| {
        at.has_fact(names::GIVEN_SETTINGS)
            && settings::of(*at).is_some_and(|own| own.changes_meaning())
    };
    let others = cx.module.definitions().into_iter().filter(has_other_meaning);
    let is_merged = |function: Function| function.linkage() == Linkage::LLVMLinkOnceODRLinkage;
    let mut unsafe_to_share: Vec<_> =
        under_pragma.iter().copied().filter(|&at| is_merged(at) && file.is_wider(at)).collect();
    let mut is_seen: HashSet<_> = unsafe_to_share.iter().copied().collect();
    while let Some(function) = unsafe_to_share.pop() {
        let callers = users_of(function.into()).into_iter();
        unsafe_to_share.extend(callers.filter(|&at| is_merged(at) && is_seen.insert(at)));
        function.make_local();
    }
    // A function whose address is taken keeps its one address.
    for function in under_pragma.into_iter().chain(others) {
        if is_merged(function) && !function.is_address_taken() {
            function.make_local();
        }
    }
}

/// The functions that have no use for their target, and that code without it may reach.
fn wanted_by_baseline<'m>(
    cx: &Context<'_, 'm>,
    file: &File,
    given: &[Function<'m>],
    needy: &Needy<'m>,
) -> Vec<Function<'m>> {
    let askers = queries::askers(cx.module);
    let is_loose = |function: Function<'m>| match function.fact(names::GIVEN_TARGET) {
        Some(Origin::Borrowed) => !function.is_interposable(),
        // With its target, a comparison could not be inlined into `std::sort`.
        Some(Origin::Lambda) => {
            !function.is_address_taken() && !askers.contains(&function) && is_trivial(cx, function)
        }
        _ => false,
    };
    let loose: HashSet<_> = given
        .iter()
        .copied()
        .filter(|&at| !needy.contains(&at) && file.is_wider(at) && is_loose(at))
        .collect();
    let is_reached = |function: Function| {
        let is_exported = matches!(
            function.linkage(),
            Linkage::LLVMWeakODRLinkage | Linkage::LLVMExternalLinkage
        );
        is_exported
            || function.is_address_taken()
            || function.call_sites().iter().any(|call| !file.can_run(call.function(), function))
    };
    let mut found: Vec<_> =
        given.iter().copied().filter(|&at| loose.contains(&at) && is_reached(at)).collect();
    let mut is_found: HashSet<_> = found.iter().copied().collect();
    let mut next = 0;
    while let Some(&function) = found.get(next) {
        let callees = function.calls().filter_map(|call| call.callee());
        found.extend(callees.filter(|callee| loose.contains(callee) && is_found.insert(*callee)));
        next += 1;
    }
    found
}

/// Whether a function is a few scalar operations, which no target would improve.
fn is_trivial<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let is_improvable = |callee: Function| {
        if callee.is_intrinsic() {
            !callee.return_type().is_void()
        } else if callee.is_declaration() {
            callee.is_under(names::RESERVED)
        } else {
            has_loop(cx, callee)
        }
    };
    !has_loop(cx, function)
        && !function.insts().any(|inst| inst.ty().is_vector())
        && !function.calls().any(|call| call.callee().is_some_and(is_improvable))
}

/// Gives these functions the baseline, and the callers that have their target a copy with it.
fn split(file: &File, functions: &[Function]) {
    // The code of an `extern template` or `extern inline` function lives in another file.
    let has_code = |at: &&Function| ir::is_emitted(***at);
    let copies: HashMap<_, _> =
        functions.iter().filter(has_code).map(|&at| (at, private_copy(at, "target"))).collect();
    functions.iter().for_each(|&function| file.narrow(function));
    for (function, &copy) in &copies {
        let calls = function.call_sites().into_iter();
        calls
            .filter(|call| file.can_run(call.function(), copy))
            .for_each(|call| call.set_callee(copy));
    }
    for copy in functions.iter().filter_map(|function| copies.get(function)) {
        copy.erase_if_unused();
    }
}
