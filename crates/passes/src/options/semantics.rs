//! Applies the options that change what a function's operations mean.

use std::collections::HashSet;

use tailor_llvm::{Builder, Function, Inst, Opcode, Prototype};
use tailor_model::fp::{FastMath, library};
use tailor_model::function_options::optimization::{Contraction, Settings, Switch};

use super::bodies::inline_forced;
use crate::fp;
use crate::ir::float::{
    admit_any_in_call, admit_any_in_function, drop_flags, drop_function_flags, flags_of, set_flags,
};
use crate::ir::{Facts, names, settings};
use crate::pass::Context;

pub fn apply(cx: &Context) {
    let functions = settings::all(cx.module);
    for (function, settings) in &functions {
        if !function.has_fact(names::FLOAT_PRAGMAS) {
            relax(*function, settings);
        }
    }
    for (function, settings) in &functions {
        if settings.tightens_math() {
            tighten(*function, settings);
        }
        define_behaviour(*function, settings);
    }
}

/// The flags that the options give, or those that they take.
fn licences(settings: &Settings, is_given: bool) -> FastMath {
    let all = [
        (FastMath::REASSOC, settings.get(Switch::Reassociate)),
        (FastMath::FINITE, settings.get(Switch::FiniteOnly)),
        (FastMath::NSZ, settings.get(Switch::SignedZeros).map(|honoured| !honoured)),
        (FastMath::ARCP, settings.get(Switch::Reciprocal)),
        (FastMath::AFN, settings.get(Switch::Approximate)),
        (FastMath::CONTRACT, settings.contraction.map(|mode| mode == Contraction::Fast)),
    ];
    all.into_iter().filter(|&(_, set)| set == Some(is_given)).map(|(flags, _)| flags).collect()
}

fn relax(function: Function, settings: &Settings) {
    let given = licences(settings, true);
    function.insts().for_each(|inst| set_flags(inst, flags_of(inst) | given));
    if settings.get(Switch::MathErrno) == Some(false) {
        for call in function.calls().filter(|&call| only_sets_errno(call)) {
            // `memory` with no bits set is `memory(none)`.
            ["memory", "willreturn"].into_iter().for_each(|name| call.attributes().add(name));
        }
    }
}

fn only_sets_errno(call: Inst) -> bool {
    let Some(callee) = call.callee().filter(|callee| callee.is_declaration()) else { return false };
    let name = callee.name();
    let is_librarys = match callee.library_prototype() {
        Prototype::Unknown => library::is_beyond_llvm(&name),
        known => known == Prototype::Matches,
    };
    let no_builtins = ["no-builtins", &format!("no-builtin-{name}")]
        .iter()
        .any(|off| call.function().attributes().has(off));
    is_librarys
        && library::touches_only_errno(&name)
        && !no_builtins
        && !["nobuiltin", "strictfp"].iter().any(|name| call.attributes().has(name))
        && call.arguments().iter().all(|argument| !argument.ty().is_pointer())
}

fn tighten(function: Function, settings: &Settings) {
    let taken = licences(settings, false);
    // An intrinsic such as `_mm_add_ps` is an operation of the function that calls it.
    if !function.attributes().has("strictfp") {
        inline_forced(function, taken);
    }
    let mut was_loose = drop_function_flags(function, taken);
    function.insts().for_each(|inst| was_loose |= drop_flags(inst, taken));
    if settings.contraction == Some(Contraction::Off) {
        let fused = function.calls().filter(|call| call.intrinsic_name() == Some("llvm.fmuladd"));
        fused.collect::<Vec<_>>().into_iter().for_each(fp::split_contraction);
    }
    if taken.contains(FastMath::FINITE) {
        admit_non_finite(function);
    }
    // LLVM rewrites an expression by the flags of its last operation, which may be the caller's.
    for call in function.call_sites() {
        let caller = settings::of(call.function()).unwrap_or_default();
        let is_as_tight = licences(&caller, false).contains(taken);
        if !is_as_tight && (was_loose || caller.relaxes_math()) {
            drop_flags(call, taken);
            // Contraction takes the flag on both operations.
            if taken == FastMath::CONTRACT {
                continue;
            }
            if function.attributes().has("alwaysinline") {
                function.set_fact(names::PRECISE, &taken);
            } else {
                call.attributes().add("noinline");
            }
        }
    }
}

/// Lets NaNs and infinities into and out of a function, and of whatever it calls.
fn admit_non_finite(function: Function) {
    function.call_sites().into_iter().for_each(admit_any_in_call);
    let (mut open, mut is_seen) = (vec![function], HashSet::from([function]));
    while let Some(next) = open.pop() {
        admit_any_in_function(next);
        next.calls().for_each(admit_any_in_call);
        open.extend(next.calls().filter_map(Inst::callee).filter(|&callee| is_seen.insert(callee)));
    }
}

fn define_behaviour(function: Function, settings: &Settings) {
    let is_on = |switch| settings.get(switch) == Some(true);
    for inst in function.insts() {
        if is_on(Switch::Wrap) {
            inst.let_integers_wrap();
        }
        if is_on(Switch::WrapPointers) {
            inst.let_pointers_wrap();
        }
        if settings.get(Switch::StrictAliasing) == Some(false) {
            ["tbaa", "tbaa.struct"].into_iter().for_each(|kind| inst.set_metadata(kind, None));
        }
    }
    let entry = function.insts().find(|inst| inst.opcode() != Opcode::LLVMAlloca);
    if let Some(entry) =
        entry.filter(|_| is_on(Switch::ClearDirection) && !function.attributes().has("naked"))
    {
        Builder::before(entry).assemble(
            "cld",
            "~{dirflag},~{memory}",
            function.module().void(),
            &[],
            true,
        );
    }
}
