//! Runs a loop that needs several modes in blocks of iterations, and each block once for each mode.
//!
//! Every stage but the last is a copy of the loop that stores nothing but the results of its own operations, in
//! buffers on the stack. The last is the loop itself, so the program's stores keep their order. What needs no mode is
//! computed again in each stage that uses it.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Block, Function, Inst, Loop, Opcode, Value};
use tailor_model::fp::grouping::{self, Node};

use super::super::operation::Operation;
use super::super::{carrier, is_optimizable};
use super::need::{self, Mode, Need};
use super::target::Target;
use super::{exact, strips};
use crate::ir::{hints, names};
use crate::pass::Context;

/// A shorter loop would not pay for its copies, and a longer body is not looked at.
const FEWEST_TRIPS: u32 = 4;
const LONGEST_BODY: usize = 2000;

/// How a loop is to be run.
pub struct Plan<'m> {
    /// Its blocks, each after those that branch to it, the back edge apart.
    pub blocks: Vec<Block<'m>>,
    /// For each stage, the instructions that it runs.
    pub runs: Vec<HashSet<Inst<'m>>>,
    /// The operations whose results a later stage needs, each with its own stage.
    pub buffered: Vec<(Inst<'m>, usize)>,
}

pub fn run<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let is_static =
        |(_, operation): &(Inst, Operation)| operation.env.mode_to_establish().is_some();
    if !is_optimizable(function)
        || cx.size_level() > 1
        || !carrier::all(function).iter().any(is_static)
    {
        return false;
    }
    let (target, exact) = (super::target_of(cx, function), exact::find(function));
    let modes = |insts: &[Inst<'m>]| {
        let needs = insts
            .iter()
            .map(|inst| if exact.contains(inst) { Need::Nothing } else { need(*inst, &*target) });
        need::modes(&needs.collect::<Vec<_>>())
    };
    let is_mixed = |at: &Loop<'_, 'm>| {
        let modes: HashSet<Mode> =
            modes(&at.insts().collect::<Vec<_>>()).into_iter().flatten().collect();
        modes.len() > 1 && at.is_innermost() && !hints::has(&at.hints(), names::STAGED_LOOP.text)
    };
    if !cx.host.analyze(function).loops().iter().any(is_mixed) {
        return false;
    }
    cx.run(function, "loop-simplify,lcssa");
    let headers: Vec<Block> =
        cx.host.analyze(function).loops().into_iter().filter(is_mixed).map(Loop::header).collect();
    for header in headers {
        let analysis = cx.host.analyze(function);
        let at = analysis.loop_of(header).expect("a header is in its loop");
        // LLVM looks for no dependences in a parallel loop, but those within an iteration matter here.
        let (given, mut serial) = (at.hints(), at.hints());
        hints::remove(&mut serial, &[hints::PARALLEL]);
        let replace_hints = |all: &[_]| _ = (serial.len() < given.len()).then(|| at.set_hints(all));
        replace_hints(&serial);
        let Some(plan) = plan(at, modes) else {
            replace_hints(&given);
            continue;
        };
        if let Some(unchecked) = at.version() {
            let own = [names::STAGED_LOOP.text, hints::NO_UNROLL]
                .map(|name| hints::bare(cx.module, name));
            unchecked.set_hints(&[unchecked.hints(), own.into()].concat());
        }
        let (count, preheader) = (at.expand_count(), at.preheader().expect("it is simplified"));
        drop(analysis);
        strips::apply(&plan, preheader, count);
        cx.run(function, "loop-simplify,lcssa");
    }
    cx.run(function, "adce,simplifycfg");
    true
}

/// What an instruction will need once it is lowered.
fn need(inst: Inst, target: &dyn Target) -> Need {
    match Operation::of(inst) {
        Some(operation) if !operation.rounds() => Need::Nothing,
        Some(operation)
            if operation.env.mode_to_establish().is_some() && target.can_embed(&operation) =>
        {
            Need::Nothing
        }
        _ => need::of(inst, &HashMap::new()),
    }
}

fn plan<'m>(
    at: Loop<'_, 'm>,
    modes: impl Fn(&[Inst<'m>]) -> Vec<Option<Mode>>,
) -> Option<Plan<'m>> {
    let is_worthwhile = at.max_trips().is_none_or(|trips| trips >= FEWEST_TRIPS)
        && at.insts().count() <= LONGEST_BODY;
    (is_worthwhile
        && at.has_exact_count()
        && at.insts().all(may_be_staged)
        && at.memory_vectorizes())
    .then_some(())?;
    let blocks = in_order(at)?;
    let insts: Vec<Inst> = blocks.iter().flat_map(|block| block.insts()).collect();
    let nodes = graph(at, &insts, &modes(&insts));
    let stages = grouping::stages(&nodes)?;
    let last = *stages.iter().max()?;

    let (mut runs, mut buffered) = (Vec::new(), HashSet::new());
    for stage in 0..=last {
        let is_wanted = |&index: &usize| {
            let leaves =
                |user: Value<'m>| user.as_inst().is_some_and(|user| !at.contains(user.block()));
            // The code after the loop sees the last stage's values, wherever they were computed.
            let is_seen =
                || insts[index].ty().is_void() || insts[index].users().into_iter().any(leaves);
            (nodes[index].mode.is_some() && stages[index] == stage) || (stage == last && is_seen())
        };
        let (mut open, mut run): (Vec<usize>, _) =
            ((0..insts.len()).filter(is_wanted).collect(), HashSet::new());
        while let Some(index) = open.pop() {
            if nodes[index].mode.is_some() && stages[index] < stage {
                buffered.insert(index);
                // Its load is under the same conditions as it was.
                open.extend(
                    nodes[index].inputs.iter().filter(|&&input| insts[input].ty().is_void()),
                );
            } else if run.insert(insts[index]) {
                open.extend(&nodes[index].inputs);
            }
        }
        runs.push(run);
    }
    let buffered: Vec<_> = (0..insts.len())
        .filter(|index| buffered.contains(index))
        .map(|index| (insts[index], stages[index]))
        .collect();
    let fits = |&(inst, _): &(Inst, usize)| {
        inst.ty().scalar().is_float() || inst.ty().int_bits().is_some()
    };
    buffered.iter().all(fits).then_some(Plan { blocks, runs, buffered })
}

/// An early stage runs ahead of the stores, so nothing may end the loop or see what has not happened yet.
fn may_be_staged(inst: Inst) -> bool {
    let is_hint = matches!(
        inst.intrinsic_name(),
        Some("llvm.assume" | "llvm.experimental.noalias.scope.decl")
    );
    !inst.ty().is_scalable()
        && inst.opcode() != Opcode::LLVMAlloca
        && (inst.next().is_some() || inst.opcode() == Opcode::LLVMBr)
        && (inst.opcode() == Opcode::LLVMStore || is_hint || !inst.has_effects())
}

/// The blocks of an innermost loop in reverse post-order, unless they hold a cycle of their own.
fn in_order<'m>(at: Loop<'_, 'm>) -> Option<Vec<Block<'m>>> {
    let mut waiting: HashMap<Block, usize> =
        at.blocks().into_iter().skip(1).map(|block| (block, block.predecessors().len())).collect();
    let (mut order, mut ready) = (Vec::new(), vec![at.header()]);
    while let Some(block) = ready.pop() {
        order.push(block);
        for successor in block.successors() {
            if let Some(count) = waiting.get_mut(&successor) {
                *count -= 1;
                ready.extend((*count == 0).then_some(successor));
            }
        }
    }
    (order.len() == waiting.len() + 1).then_some(order)
}

/// Each instruction depends on its operands, and on every branch that comes before it in the body.
fn graph<'m>(at: Loop<'_, 'm>, insts: &[Inst<'m>], modes: &[Option<Mode>]) -> Vec<Node<Mode>> {
    let position: HashMap<Value, usize> =
        insts.iter().enumerate().map(|(index, &inst)| (inst.into(), index)).collect();
    let mut branch = None;
    let mut nodes = Vec::new();
    for (index, &inst) in insts.iter().enumerate() {
        // The last branch ends the loop, and a counter takes its place.
        let operands = inst.operands().filter(|_| index + 1 < insts.len());
        let mut inputs: Vec<usize> =
            operands.filter_map(|operand| position.get(&operand).copied()).collect();
        // The latch runs in every iteration, so only its phis care how it was reached.
        let always_runs = Some(inst.block()) == insts.last().map(|last| last.block());
        inputs.extend(branch.filter(|_| !always_runs || inst.opcode() == Opcode::LLVMPHI));
        let is_last =
            inst.has_effects() || (inst.opcode() == Opcode::LLVMLoad && at.reads_own_stores(inst));
        nodes.push(Node { mode: modes[index], inputs, is_last });
        branch = if inst.next().is_none() { Some(index) } else { branch };
    }
    nodes
}
