//! Reorders each block, so that the operations of one mode stand together.

use std::collections::HashMap;

use tailor_llvm::{Analysis, Function, Inst, Opcode, Value};
use tailor_model::fp::grouping::{self, Node};

use super::need::{self, Mode, Need};
use crate::pass::Context;

/// The most instructions that are ordered together. Each that touches memory is compared with all the others.
const WINDOW: usize = 512;

pub fn run<'m>(
    cx: &Context<'_, 'm>,
    function: Function<'m>,
    summaries: &HashMap<Function<'m>, Need>,
) {
    let analysis = cx.host.analyze(function);
    for block in function.blocks() {
        let insts: Vec<Inst> = block.insts().collect();
        for window in insts.split(|&inst| stays(inst)).flat_map(|run| run.chunks(WINDOW)) {
            let needs: Vec<Need> = window.iter().map(|&inst| need::of(inst, summaries)).collect();
            let modes = need::modes(&needs);
            let mut runs: Vec<Mode> = modes.iter().flatten().copied().collect();
            runs.dedup();
            if runs.len() > 2
                && let Some(order) = grouping::order(&graph(&analysis, window, &modes), None)
                && let Some(next) = window.last().and_then(|last| last.next())
            {
                order.into_iter().for_each(|index| window[index].move_before(next));
            }
        }
    }
}

/// Whether nothing moves past an instruction.
fn stays(inst: Inst) -> bool {
    use Opcode::*;
    inst.next().is_none()
        || matches!(
            inst.opcode(),
            LLVMPHI | LLVMLandingPad | LLVMCatchPad | LLVMCleanupPad | LLVMAlloca
        )
        || (inst.opcode() != LLVMStore && inst.has_effects())
        || (inst.is_call() && inst.is_must_tail())
}

fn graph<'m>(
    analysis: &Analysis<'m>,
    insts: &[Inst<'m>],
    modes: &[Option<Mode>],
) -> Vec<Node<Mode>> {
    let position: HashMap<Value, usize> =
        insts.iter().enumerate().map(|(index, &inst)| (inst.into(), index)).collect();
    let accesses: Vec<usize> =
        (0..insts.len()).filter(|&index| insts[index].touches_memory()).collect();
    let node = |(index, inst): (usize, &Inst<'m>)| {
        let earlier =
            accesses.iter().copied().take_while(|&other| other < index && inst.touches_memory());
        let conflicts = earlier.filter(|&other| analysis.may_conflict(insts[other], *inst));
        let operands = inst.operands().filter_map(|operand| position.get(&operand).copied());
        Node { mode: modes[index], inputs: operands.chain(conflicts).collect(), is_last: false }
    };
    insts.iter().enumerate().map(node).collect()
}
