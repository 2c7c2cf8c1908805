//! Decides whether a function is worth trying to clone. `prune` has the last word.

use tailor_llvm::{Function, Inst, Loop, Opcode, Recurrence, Value};
use tailor_model::target::Target;

use super::gain::{self, Weights};
use super::heat::Heat;
use super::price::Prices;
use crate::arch::Machine;
use crate::family::{Families, may_bypass};
use crate::ir::{Facts, hints, names, readable};
use crate::pass::Context;

/// A loop that runs fewer times than this fills no wide vector.
const MIN_TRIPS: u32 = 4;

/// Fewer floating-point operations than this fill no wide vector that pays for its set-up.
const MIN_PACKED_OPERATIONS: f64 = 16.0;

pub struct Selection<'t> {
    pub reason: String,
    pub targets: Vec<&'t Target>,
}

/// What a function's instructions offer a better target, each counted as often as it runs.
#[derive(Default)]
struct Survey<'m> {
    all: f64,
    in_vectorizable_loops: f64,
    in_copying_loops: f64,
    float_arithmetic: f64,
    /// A marked function that is called in a loop, and could be inlined there.
    marked_callee: Option<Function<'m>>,
}

pub fn select<'m, 't>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    families: &Families<'m>,
    function: Function<'m>,
    mut targets: Vec<&'t Target>,
) -> Result<Selection<'t>, &'static str> {
    let (survey, heat) = (survey(cx, families, function), Heat::of(cx, function));
    let size = gain::size(function);
    if heat.is_some_and(|heat| !heat.pays(survey.all, size)) {
        return Err("the profile shows little time in it");
    }
    let cheaper = cheaper_operations(cx, machine, function, &targets);
    let is_weighty = |part: f64| {
        heat.map_or(part >= size || part >= 0.1 * survey.all, |heat| heat.pays(part, size))
    };
    // Amid other work, a loop that copies is most often a short or overlapping move.
    let is_a_copy = survey.in_copying_loops >= 0.75 * survey.all;
    let reason = if is_a_copy
        || (survey.in_vectorizable_loops > 0.0 && is_weighty(survey.in_vectorizable_loops))
    {
        "it has a loop that vectorizes".to_owned()
    } else if cheaper.iter().any(gain::Gain::is_worth_a_clone) {
        "it has operations that take fewer instructions there".to_owned()
    } else if survey.float_arithmetic >= MIN_PACKED_OPERATIONS
        && survey.float_arithmetic >= 0.1 * survey.all
    {
        "it has floating-point arithmetic that packs into vectors".to_owned()
    } else {
        let callee =
            survey.marked_callee.ok_or("nothing in it would run faster on a better target")?;
        format!("it calls '{}' in a loop", readable(callee))
    };

    if cx.options.clone_targets.is_none() {
        let mut gains = cheaper.iter();
        targets.retain(|target| {
            let is_large = gains.next().is_some_and(gain::Gain::is_large);
            is_large || target.level.is_none_or(|level| !machine.arch.levels[level].is_rare)
        });
    }
    Ok(Selection { reason, targets })
}

fn survey<'m>(cx: &Context<'_, 'm>, families: &Families<'m>, function: Function<'m>) -> Survey<'m> {
    let has_plain_loop = |function| cx.host.analyze(function).loops().into_iter().any(is_plain);
    if has_plain_loop(function) {
        // LLVM's own next passes begin with these, so they change nothing in the end.
        cx.run(function, "loop-simplify,lcssa");
    }
    let analysis = cx.host.analyze(function);
    let vectorizable: Vec<_> =
        analysis.loops().into_iter().filter(|&at| is_plain(at) && may_vectorize(at)).collect();
    let mut survey = Survey::default();
    for block in function.blocks() {
        let (frequency, at) = (analysis.frequency(block), analysis.loop_of(block));
        let weight = |counts: fn(&Inst) -> bool| {
            block.insts().filter(counts).map(|_| frequency).sum::<f64>()
        };
        survey.all += weight(|_| true);
        survey.float_arithmetic += weight(is_float_arithmetic);
        match at.filter(|at| vectorizable.contains(at)) {
            Some(at) if only_copies(at) => survey.in_copying_loops += weight(|_| true),
            Some(_) => survey.in_vectorizable_loops += weight(|_| true),
            None => {}
        }
        let callees = block.insts().filter(|_| at.is_some()).filter_map(Inst::callee);
        let mut marked = callees.filter(|&callee| {
            families
                .with_entry(callee)
                .is_some_and(|family| family.is_dispatched() && may_bypass(callee))
        });
        survey.marked_callee = survey.marked_callee.or_else(|| marked.next());
    }
    survey
}

fn is_float_arithmetic(inst: &Inst) -> bool {
    matches!(
        inst.opcode(),
        Opcode::LLVMFAdd | Opcode::LLVMFSub | Opcode::LLVMFMul | Opcode::LLVMFDiv
    )
}

/// Whether a loop passes the tests for vectorizing that need no costly analysis.
fn is_plain(at: Loop) -> bool {
    let has_vector_form = |call: Inst| {
        let variant = "vector-function-abi-variant";
        call.attributes().has(variant)
            || call.callee().is_some_and(|callee| {
                let is_memory_intrinsic = callee.name_starts_with("llvm.mem");
                (callee.is_llvms() && !is_memory_intrinsic)
                    || callee.attributes().has(variant)
                    || is_pure_library_call(callee)
            })
    };
    let hints = at.hints();
    let is_off = hints::value(&hints, hints::IS_VECTORIZED) == Some(1)
        || hints::value(&hints, hints::ENABLE) == Some(0);
    // LLVM widens no loop that already holds vectors. Their prices speak for such a loop.
    let widens = |inst: Inst| !inst.ty().is_vector() && (!inst.is_call() || has_vector_form(inst));
    at.is_innermost() && !is_off && at.insts().all(widens)
}

/// A function such as `sinf` without `errno`, which the vectorizer treats as an intrinsic.
fn is_pure_library_call(callee: Function) -> bool {
    let is_pure =
        callee.attributes().get("memory").and_then(|memory| memory.int_value()) == Some(0);
    callee.is_declaration() && is_pure && !callee.has_fact(names::SCALAR)
}

/// Whether all that a loop does is to store the one value that it loads.
fn only_copies(at: Loop) -> bool {
    let is_load =
        |value: Value| value.as_inst().is_some_and(|inst| inst.opcode() == Opcode::LLVMLoad);
    let count = |opcode| at.insts().filter(|inst| inst.opcode() == opcode).count();
    let mut stores = at.insts().filter(|inst| inst.opcode() == Opcode::LLVMStore);
    (count(Opcode::LLVMLoad), count(Opcode::LLVMStore), at.blocks().len()) == (1, 1, 1)
        && stores.all(|store| is_load(store.operand(0)) && store.operand(0).users().len() == 1)
}

fn may_vectorize(at: Loop) -> bool {
    let is_carried_in_lanes = |(_, kind)| {
        matches!(
            kind,
            Recurrence::Induction
                | Recurrence::Reduction
                | Recurrence::Extremum
                | Recurrence::Delayed
        )
    };
    at.is_countable()
        && at.max_trips().is_none_or(|trips| trips >= MIN_TRIPS)
        && at.recurrences().into_iter().all(is_carried_in_lanes)
        && at.memory_vectorizes()
}

/// What each target saves on the function as it stands. Empty if none can save anything.
fn cheaper_operations<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    targets: &[&Target],
) -> Vec<gain::Gain> {
    let may_differ = |inst: Inst| {
        let is_computed =
            inst.callee().is_some_and(|callee| callee.is_llvms()) && !inst.ty().is_void();
        let is_half = |value: Value| value.ty().kind() == tailor_llvm::TypeKind::LLVMHalfTypeKind;
        is_computed || inst.ty().is_vector() || is_half(*inst) || inst.operands().any(is_half)
    };
    if !function.insts().any(may_differ) {
        return Vec::new();
    }
    let (weights, own) = (Weights::of(cx, function), Prices::own(cx, machine, function));
    let gain = |target: &&Target| {
        let retarget = || {
            machine.retarget(function, target);
            machine.tune(function, target);
        };
        weights.gain(&own, &Prices::under(cx, machine, function, retarget))
    };
    targets.iter().map(gain).collect()
}
