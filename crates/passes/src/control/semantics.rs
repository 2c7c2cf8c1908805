//! Applies the options that change what a function's operations mean.

use std::collections::HashSet;

use tailor_llvm::control::Licence;
use tailor_llvm::{Attributes, Function, Inst, Opcode, Slot};
use tailor_model::control::optimization::{Contraction, Settings, Switch};
use tailor_model::fp::{FastMath, Request};

use super::bodies::inline_forced;
use super::facts::{self, FLOAT_PRAGMAS};
use crate::context::Context;
use crate::contraction;

/// The C library's functions that touch no memory but `errno`, without their `f` or `l`.
const SET_ERRNO: &[&str] = &[
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "expm1",
    "fdim",
    "fma",
    "fmod",
    "hypot",
    "ilogb",
    "ldexp",
    "llrint",
    "llround",
    "log",
    "log10",
    "log1p",
    "log2",
    "logb",
    "lrint",
    "lround",
    "pow",
    "remainder",
    "scalbn",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "tgamma",
];

/// The attributes by which the back end takes a licence for a whole function.
const WHOLE_FUNCTION: [(Licence, &str); 5] = [
    (Licence::FiniteOnly, "no-nans-fp-math"),
    (Licence::FiniteOnly, "no-infs-fp-math"),
    (Licence::NoSignedZeros, "no-signed-zeros-fp-math"),
    (Licence::Approximate, "approx-func-fp-math"),
    (Licence::Reassociate, "unsafe-fp-math"),
];

pub fn apply(cx: &Context) {
    let functions = facts::with_settings(cx.module);
    for (function, settings) in &functions {
        if !function.attributes().has(FLOAT_PRAGMAS) {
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

/// The licences that the options give, or those that they take.
fn licences(settings: &Settings, is_given: bool) -> Vec<Licence> {
    let all = [
        (Licence::Reassociate, settings.get(Switch::Reassociate)),
        (Licence::FiniteOnly, settings.get(Switch::FiniteOnly)),
        (Licence::NoSignedZeros, settings.get(Switch::SignedZeros).map(|honoured| !honoured)),
        (Licence::Reciprocal, settings.get(Switch::Reciprocal)),
        (Licence::Approximate, settings.get(Switch::Approximate)),
        (Licence::Contract, settings.contraction.map(|mode| mode == Contraction::Fast)),
    ];
    all.into_iter().filter(|&(_, set)| set == Some(is_given)).map(|(licence, _)| licence).collect()
}

fn relax(function: Function, settings: &Settings) {
    for licence in licences(settings, true) {
        for inst in function.insts() {
            inst.set_licence(licence, true);
        }
    }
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
    let names = [Some(name.as_str()), name.strip_suffix(['f', 'l'])];
    let no_builtins = ["no-builtins", &format!("no-builtin-{name}")]
        .iter()
        .any(|off| call.function().attributes().has(off));
    names.into_iter().flatten().any(|name| SET_ERRNO.contains(&name))
        && !no_builtins
        && !["nobuiltin", "strictfp"].iter().any(|name| call.attributes().has(name))
        && call.arguments().iter().all(|argument| !argument.ty().is_pointer())
}

fn tighten(function: Function, settings: &Settings) {
    let taken = licences(settings, false);
    let flags = FastMath(taken.iter().fold(0, |all, &licence| all | licence as u32));
    // An intrinsic such as `_mm_add_ps` is an operation of the function that calls it.
    if !function.attributes().has("strictfp") {
        inline_forced(function, flags);
    }
    let mut was_loose = false;
    for &licence in &taken {
        function.insts().for_each(|inst| was_loose |= inst.set_licence(licence, false));
        for (_, name) in WHOLE_FUNCTION.iter().filter(|(of, _)| *of == licence) {
            was_loose |= function.attributes().has(name);
            function.attributes().remove(name);
        }
    }
    if settings.contraction == Some(Contraction::Off) {
        let fused = function.calls().filter(|call| call.intrinsic_name() == Some("llvm.fmuladd"));
        fused.collect::<Vec<_>>().into_iter().for_each(contraction::split);
    }
    if taken.contains(&Licence::FiniteOnly) {
        admit_non_finite(function);
    }
    // LLVM rewrites an expression by the flags of its last operation, which may be the caller's.
    for call in function.call_sites() {
        let caller = facts::settings(call.function()).unwrap_or_default();
        let is_as_tight = taken.iter().all(|licence| licences(&caller, false).contains(licence));
        if !is_as_tight && (was_loose || caller.relaxes_math()) {
            for &licence in &taken {
                call.set_licence(licence, false);
            }
            // Contraction takes the flag on both operations.
            if taken == [Licence::Contract] {
                continue;
            }
            if function.attributes().has("alwaysinline") {
                function.attributes().set(Request::PRECISE, &flags.0.to_string());
            } else {
                call.attributes().add("noinline");
            }
        }
    }
}

/// Lets NaNs and infinities into and out of a function, and of whatever it calls.
fn admit_non_finite(function: Function) {
    fn admit<'m>(parameters: usize, slot: impl Fn(Slot) -> Attributes<'m>) {
        let slots = (0..parameters).map(Slot::Parameter).chain([Slot::Return]);
        slots.for_each(|at| slot(at).remove("nofpclass"));
    }
    let in_call = |call: Inst| admit(call.arguments().len(), |slot| call.attributes_of(slot));
    function.call_sites().into_iter().for_each(in_call);
    let (mut open, mut is_seen) = (vec![function], HashSet::from([function]));
    while let Some(next) = open.pop() {
        admit(next.parameters().len(), |slot| next.attributes_of(slot));
        next.calls().for_each(in_call);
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
        entry.prepend_assembly(c"cld", c"~{dirflag},~{memory}");
    }
}
