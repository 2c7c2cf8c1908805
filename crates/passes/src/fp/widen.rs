//! Offers LLVM's vectorizers wide forms of each scalar carrier, as a vector math library would.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Block, Builder, Function, Inst, Loop, Opcode, Value};
use tailor_model::fp::{Format, Op};

use super::operation::{Emitter, Operation, number, replace};
use super::{carrier, correct, function_env, is_optimizable};
use crate::ir::{Symbols, hints, names};
use crate::pass::Context;

const VARIANTS: &str = "vector-function-abi-variant";
const LANES: [u32; 5] = [2, 4, 8, 16, 32];
/// The most instructions of a loop that gains from interleaving, and the fewest iterations.
const SHORT_LOOP: usize = 8;
const MANY_TRIPS: u32 = 128;

pub fn run<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    offer(cx, function, || correct::routine_bits(cx, function))
}

/// The same, as if the function had a target with vector routines. One of its clones may.
pub fn for_any_target<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    offer(cx, function, || Some(128))
}

fn offer<'m>(
    cx: &Context<'_, 'm>,
    function: Function<'m>,
    routine_bits: impl Fn() -> Option<u32>,
) -> bool {
    if !is_optimizable(function) {
        return false;
    }
    let beside_frexp = loops_with_frexp(cx, function);
    let (module, env) = (function.module(), function_env::of(function));
    let mut lists = HashMap::new();
    for (inst, operation) in carrier::all(function) {
        let Some(scalar) = inst.callee() else { continue };
        if !has_lanes(&operation)
            || (operation.is_correct()
                && !(operation.env.may_add_exceptions(&env) && routine_bits().is_some()))
            || beside_frexp.contains(&inst.block())
            || !operation.env.may_vectorize(module.has_flag(names::UNORDERED_TRAPS))
        {
            inst.attributes().remove(VARIANTS);
            continue;
        }
        let list = lists.entry(scalar).or_insert_with(|| {
            let can_idle =
                operation.env.may_add_exceptions(&env) || !operation.op.is_transcendental();
            let fits = |lanes: &u32| {
                let bits = operation.formats().map(Format::bits).max().unwrap_or(0);
                !operation.is_correct() || routine_bits().is_some_and(|most| lanes * bits <= most)
            };
            let shapes =
                LANES.into_iter().filter(fits).flat_map(|lanes| [(lanes, false), (lanes, true)]);
            let variants =
                shapes.filter(|&(_, masked)| can_idle || !masked).map(|(lanes, masked)| {
                    let wide = carrier::declare_wide(module, &operation, &env, lanes, masked);
                    let (mask, parameters) =
                        (if masked { 'M' } else { 'N' }, "v".repeat(operation.operands.len()));
                    format!(
                        "_ZGV_LLVM_{mask}{lanes}{parameters}_{}({})",
                        scalar.name(),
                        wide.name()
                    )
                });
            variants.collect::<Vec<_>>().join(",")
        });
        inst.attributes().set(VARIANTS, list);
    }
    !lists.is_empty()
}

/// Their blocks. The vectorizer would widen `frexp` too, and the back end fails on one that it must split.
fn loops_with_frexp<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> HashSet<Block<'m>> {
    let calls: Vec<_> =
        function.calls().filter(|call| call.intrinsic_name() == Some("llvm.frexp")).collect();
    if calls.is_empty() {
        return HashSet::new();
    }
    let analysis = cx.host.analyze(function);
    let loops: HashSet<_> =
        calls.iter().filter_map(|call| analysis.loop_of(call.block())).collect();
    loops.into_iter().flat_map(Loop::blocks).collect()
}

/// The vectorizer prices a carrier as a call, and so never finds a loop of them short enough to interleave.
pub fn interleave<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let is_wide = |inst: &Inst| {
        inst.is_call() && inst.attributes().has(VARIANTS) && carrier::is_carrier(*inst)
    };
    if !is_optimizable(function)
        || cx.size_level() > 0
        || !function.insts().any(|inst| is_wide(&inst))
    {
        return false;
    }
    let module = function.module();
    let analysis = cx.host.analyze(function);
    for at in analysis.loops().into_iter().filter(|at| at.is_innermost()) {
        let mut own = at.hints();
        let work = at
            .insts()
            .filter(|inst| !matches!(inst.opcode(), Opcode::LLVMPHI | Opcode::LLVMGetElementPtr));
        let size = work.count();
        // Negations for a static mode lengthen a loop later, and unrolling pays that back if it computes enough.
        let is_static = |inst: &Inst| {
            carrier::read(*inst)
                .is_some_and(|operation| operation.env.mode_to_establish().is_some())
        };
        let longest =
            if at.insts().filter(is_static).count() > 2 { 2 * SHORT_LOOP } else { SHORT_LOOP };
        let is_short = size <= longest && at.max_trips().is_none_or(|trips| trips >= MANY_TRIPS);
        let is_free = own
            .iter()
            .filter_map(|&hint| hints::name(hint))
            .all(|name| name == hints::MUST_PROGRESS);
        // Two calls of a routine overlap. More only spill their results.
        let calls_routine = at.insts().filter_map(carrier::read).any(|it| it.is_correct());
        if (is_short || calls_routine) && is_free && at.insts().any(|inst| is_wide(&inst)) {
            let copies = if size <= SHORT_LOOP && !calls_routine { 4 } else { 2 };
            own.push(hints::with_value(module, hints::INTERLEAVE, copies));
            at.set_hints(&own);
        }
    }
    true
}

fn has_lanes(operation: &Operation) -> bool {
    let takes_scalars = matches!(operation.op, Op::Powi | Op::Other(_));
    let fits_registers = operation
        .formats()
        .all(|format| matches!(format, Format::Half | Format::Float | Format::Double));
    !takes_scalars && fits_registers && !operation.ty.is_vector()
}

/// Replaces the masked carriers that the loop vectorizer made. Returns whether there were any.
pub fn unmask(function: Function) -> bool {
    let masked: Vec<Inst> = function.insts().filter(|&inst| carrier::is_masked(inst)).collect();
    for &inst in &masked {
        let Some(mut operation) = carrier::read_masked(inst) else { continue };
        let Some(mask) = operation.operands.pop() else { continue };
        let emitter = Emitter::before(inst);
        // A vector routine is slow for what an idle lane may hold.
        if operation.is_correct() || !operation.env.may_add_exceptions(&emitter.function_env) {
            operation
                .operands
                .iter_mut()
                .for_each(|operand| *operand = idle_operand(&emitter.builder, *operand, mask));
        }
        replace(inst, emitter.carrier(&operation));
    }
    !masked.is_empty()
}

/// `operand` with ones in the lanes outside `mask`: computing with those raises nothing.
pub fn idle_operand<'m>(builder: &Builder<'m>, operand: Value<'m>, mask: Value<'m>) -> Value<'m> {
    let one = number(operand.ty(), 1.0).unwrap_or_else(|| operand.ty().of_bits(1));
    builder.select(mask, operand, one)
}
