//! Lowers carriers to what LLVM's back ends compile.
//!
//! For each function: `expand` rewrites the operations that the target lacks, the target embeds a static mode in the
//! instruction where it can, `modes` places switches for the rest, and `emit` pins every operation between them.
//! `exact`, `mirror`, `order` and `stages` make the switches few.

mod aarch64;
pub mod cost;
mod emit;
mod exact;
mod expand;
mod extrema;
mod half;
mod lazy;
mod mirror;
mod modes;
mod need;
mod order;
mod pairs;
mod parts;
mod remarks;
mod riscv;
mod signs;
mod stages;
mod strips;
mod target;
mod x86;
mod zip;

use std::collections::HashMap;

use tailor_llvm::pass::Phase;
use tailor_llvm::{Function, Inst, Opcode, Severity};
use tailor_model::fp::{Format, FunctionEnv, Op, Rounding};

use self::need::Need;
use self::target::Target;
use super::operation::{Emitter, Operation, replace, respell};
use super::{calls, carrier, correct, function_env, inlining, simplify, widen};
use crate::ir::{Facts, names};
use crate::pass::{Context, FunctionPass, Pass, When};

pub const PASS: Pass = Pass {
    name: "tailor-fp-legalize",
    about: "Lower operations with an fpenv to instructions and mode switches",
    when: When::Finishing,
    run,
};

pub const SPLIT_MULADD: Pass = Pass {
    name: "tailor-fp-split-muladd",
    about: "Decide by the baseline whether each fmuladd with an fpenv is fused",
    when: When::Finishing,
    run: split_muladd,
};

pub const STAGES: FunctionPass = FunctionPass {
    name: "tailor-fp-stages",
    about: "Run loops that need several rounding modes in blocks, one mode at a time",
    run: stages::run,
};

const VECTORIZE: &str = "loop(loop-rotate),loop-vectorize,instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer,tailor-fp-simplify";

fn target_of(cx: &Context, function: Function) -> Box<dyn Target> {
    let (cpu, features) = cx.target_of(function);
    let enabled = cx.platform().tables().map(|tables| tables.enabled(&cpu, &features));
    target::of(&cx.platform().triple, &enabled.unwrap_or_default())
}

/// Each definition with its target.
fn targets<'m>(cx: &Context<'_, 'm>) -> Vec<(Function<'m>, Box<dyn Target>)> {
    if !carrier::in_use(cx.module) {
        return Vec::new();
    }
    let with_target = |function| (function, target_of(cx, function));
    calls::callees_first(cx.module).into_iter().map(with_target).collect()
}

/// Before cloning, so that a clone fuses nothing that its baseline does not.
fn split_muladd(cx: &Context) {
    for (function, target) in targets(cx) {
        for inst in function.insts().collect::<Vec<_>>() {
            if let Some(operation) =
                carrier::read(inst).filter(|operation| operation.op == Op::MulAdd)
            {
                replace(inst, expand::muladd(Emitter::before(inst), &operation, &*target));
            }
        }
    }
}

fn run(cx: &Context) {
    extrema::carry_wide(cx.module);
    if !carrier::in_use(cx.module) {
        return;
    }
    if cx.host.speed_level() >= 2 && cx.size_level() == 0 {
        inlining::localize(cx.module);
    }
    let mut summaries = HashMap::new();
    for (function, target) in targets(cx) {
        // ThinLTO vectorizes at the link, when it is too late for what is lowered here.
        if cx.host.phase() == Phase::BeforeThinLink && cx.host.speed_level() >= 2 {
            stages::run(cx, function);
            if widen::run(cx, function) {
                cx.run(function, VECTORIZE);
            }
        }
        if cx.host.speed_level() > 0 {
            // Unrolling leaves constant operands behind.
            simplify::run(cx, function);
        }
        correct::lower(cx, function);
        if cx.host.speed_level() > 0 {
            zip::run(function);
            pairs::run(function, &*target);
        }
        let is_linked_later = cx.host.phase().precedes_link();
        let env = function_env::of(function);
        if is_linked_later && (!env.is_fixed() || env.status_read) {
            emit::use_results_at_once(function);
        }
        let need = lower(cx, function, &*target, &summaries);
        summaries.insert(function, need);
    }
    correct::errno::retire(cx.module);
    carrier::retire(cx.module);
}

/// Lowers one function, and returns what a call of it needs.
fn lower<'m>(
    cx: &Context<'_, 'm>,
    function: Function<'m>,
    target: &dyn Target,
    summaries: &HashMap<Function<'m>, Need>,
) -> Need {
    widen::unmask(function);
    carrier::set_status_anchor(function, false);
    let env = function_env::of(function);
    if !target.has_half_library() {
        carry(function, |_, operation| operation.formats().any(|format| format == Format::Half));
    }
    // Simplifying has made them plain again.
    carry(function, |_, it| matches!(it.op, Op::Minimum | Op::Maximum) && is_wide(it));
    expand::run(function, target);
    emit::embedded(function, target);

    let is_pinned = env != FunctionEnv::DEFAULT
        || carrier::all(function).iter().any(|(_, operation)| !operation.may_be_plain(&env))
        || function.calls().any(|call| need::of(call, summaries).is_static());
    if is_pinned {
        exact::find(function).into_iter().for_each(exact::mark);
        // The back end would move a plain operation to the other side of a switch.
        carry(function, emit::is_sensitive);
        expand::run(function, target);
        if cx.host.speed_level() > 0 {
            if cx.platform().triple.is_linux {
                lazy::run(function, target.library_modes(), summaries);
            }
            target.reuse_readings(function);
            order::run(cx, function, summaries);
        }
    }
    function.calls().for_each(|call| check_library_call(call, target));
    let need = modes::place(cx, function, target, summaries);
    emit::remaining(function, target, is_pinned, cx.host.phase().precedes_link());
    need
}

/// Turns the chosen plain operations into carriers.
fn carry(function: Function, is_chosen: fn(Inst, &Operation) -> bool) {
    for inst in function.insts().collect::<Vec<_>>() {
        if let Some(operation) =
            Operation::of_plain(inst).filter(|operation| is_chosen(inst, operation))
        {
            respell(inst, Emitter::before(inst).carrier(&operation));
        }
    }
}

fn check_library_call(call: Inst, target: &dyn Target) {
    let Some(mode) = calls::env_of(call).and_then(|env| env.mode_to_establish()) else { return };
    let reason = match call.opcode() {
        _ if mode == Rounding::ToNearestAway || !target.can_switch() => {
            "the C library has no such mode on this target"
        }
        Opcode::LLVMCall => return,
        _ => "it may unwind, and would leave the mode in force",
    };
    let callee =
        call.callee().map_or("this function".to_owned(), |callee| format!("`{}`", callee.name()));
    call.report(Severity::Error, &format!("{callee} cannot round {}: {reason}", mode.name()));
    call.remove_fact(names::ENV);
}

/// Whether every floating-point type of the operation is float or double.
fn is_single_or_double(operation: &Operation) -> bool {
    operation.formats().all(|format| matches!(format, Format::Float | Format::Double))
}

fn is_wide(operation: &Operation) -> bool {
    operation.formats().any(|format| matches!(format, Format::X87 | Format::Quad))
}
