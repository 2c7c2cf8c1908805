//! Builds the loops that `stages` has planned.

use std::collections::HashMap;

use tailor_llvm::{Block, Builder, Inst, IntPredicate, Opcode, Value};

use super::super::operation::Emitter;
use super::stages::Plan;
use crate::ir::{hints, names};

/// The stack that a loop's buffers take, unless its blocks would then be shorter than `SHORTEST`.
const BUFFER_BYTES: u64 = 8192;
const SHORTEST: u64 = 64;
const LONGEST: u64 = 512;

/// `count` is how often the loop goes back to its header.
pub fn apply<'m>(plan: &Plan<'m>, preheader: Block<'m>, count: Value<'m>) {
    let (function, header) = (preheader.function(), plan.blocks[0]);
    let (module, latch) = (function.module(), *plan.blocks.last().expect("a loop has blocks"));
    let word = module.int(64);
    let bytes: u64 =
        plan.buffered.iter().filter_map(|(inst, _)| module.bits_of(inst.ty())).sum::<u64>() / 8;
    // A power of two leaves the vectorized stages no remainder.
    let longest = 1 << (BUFFER_BYTES / bytes.max(1)).clamp(SHORTEST, LONGEST).ilog2();
    let at_entry = Builder::before(function.insts().next().expect("a definition has a body"));
    let buffer = |&(inst, _): &(Inst<'m>, usize)| {
        let room = at_entry.alloca(inst.ty().array(longest));
        room.set_alignment(16);
        (inst, Value::from(room))
    };
    let buffers: Vec<(Inst, Value)> = plan.buffered.iter().map(buffer).collect();

    // The loop over the blocks. It counts back edges, since the number of iterations may not fit a word.
    let (first, next) = (function.add_block(), function.add_block());
    let (entering, leaving) = (terminator(preheader), terminator(latch));
    let exit =
        latch.successors().into_iter().find(|&block| block != header).expect("the latch leaves");
    Builder::before(entering).jump(first);
    entering.erase();
    let builder = Builder::at_end(first).located_at(leaving);
    let left = builder.phi(word, &[(count, preheader)]);
    let is_final = builder.compare(IntPredicate::LLVMIntULT, left.into(), word.constant(longest));
    let rest = builder.binary(Opcode::LLVMAdd, left.into(), word.constant(1));
    let length = builder.select(is_final, rest, word.constant(longest));
    let builder = Builder::at_end(next).located_at(leaving);
    left.add_incoming(builder.binary(Opcode::LLVMSub, left.into(), word.constant(longest)), next);
    let back = builder.branch(is_final, exit, first);
    let own = [names::STAGED_LOOP.text, hints::NO_UNROLL].map(|name| hints::bare(module, name));
    back.set_metadata("llvm.loop", Some(module.loop_metadata(&own)));
    exit.replace_phi_predecessor(latch, next);

    let last = plan.runs.len() - 1;
    let mut bodies: Vec<Vec<Block>> = (0..last).map(|_| Block::copy_all(&plan.blocks)).collect();
    bodies.push(plan.blocks.clone());
    let originals: Vec<Inst> = plan.blocks.iter().flat_map(|block| block.insts()).collect();
    let strip =
        Strip { plan, originals, buffers: buffers.iter().copied().collect(), left, length, next };
    let mut before = first;
    for (stage, body) in bodies.iter().enumerate() {
        let after = if stage == last { next } else { function.add_block() };
        Builder::at_end(before).located_at(left).jump(body[0]);
        strip.build(stage, body, [preheader, before, after]);
        before = after;
    }
    for (_, room) in buffers {
        let [start, end] = [terminator(first), back].map(Emitter::before);
        start.call("llvm.lifetime.start", &[room.ty()], &[room]);
        end.call("llvm.lifetime.end", &[room.ty()], &[room]);
    }
}

fn terminator(block: Block<'_>) -> Inst<'_> {
    block.terminator().expect("a block ends")
}

/// What the stages of one loop share.
struct Strip<'a, 'm> {
    plan: &'a Plan<'m>,
    /// The loop's instructions, in the order that each copy has them.
    originals: Vec<Inst<'m>>,
    buffers: HashMap<Inst<'m>, Value<'m>>,
    /// The outer loop's counter, the number of iterations in this block, and the outer latch.
    left: Inst<'m>,
    length: Value<'m>,
    next: Block<'m>,
}

impl<'m> Strip<'_, 'm> {
    /// Makes a stage of the loop or a copy, which is entered from `before` and leaves to `after`.
    fn build(&self, stage: usize, body: &[Block<'m>], [preheader, before, after]: [Block<'m>; 3]) {
        let (header, latch) = (body[0], *body.last().expect("a loop has blocks"));
        let (module, word) = (header.function().module(), self.length.ty());
        let insts: Vec<Inst> = body.iter().flat_map(|block| block.insts()).collect();

        // Each block of iterations goes on where the one before it ended.
        header.replace_phi_predecessor(preheader, before);
        for phi in header.insts().take_while(|inst| inst.opcode() == Opcode::LLVMPHI) {
            let entry = usize::from(phi.incoming_blocks()[0] != before);
            let values = [(phi.operand(entry), preheader), (phi.operand(1 - entry), self.next)];
            phi.set_operand(entry, Builder::before(self.left).phi(phi.ty(), &values));
        }
        let index = Builder::before(insts[0]).phi(word, &[(word.zero(), before)]);
        let old_end = terminator(latch);
        let builder = Builder::before(old_end);
        let following = builder.binary(Opcode::LLVMAdd, index.into(), word.constant(1));
        index.add_incoming(following, latch);
        let is_done = builder.compare(IntPredicate::LLVMIntEQ, following, self.length);
        let hints =
            old_end.metadata("llvm.loop").map(|id| id.operands().split_off(1)).unwrap_or_default();
        builder
            .branch(is_done, after, header)
            .set_metadata("llvm.loop", Some(module.loop_metadata(&hints)));
        old_end.erase();

        let stages: HashMap<_, _> = self.plan.buffered.iter().copied().collect();
        for (original, &inst) in self.originals.iter().zip(&insts[..insts.len() - 1]) {
            let slot = |builder: &Builder<'m>| {
                builder.element_address(inst.ty(), self.buffers[original], index.into())
            };
            match stages.get(original) {
                Some(&own) if own == stage => {
                    let builder = Builder::before(inst.next().expect("an operation ends no block"));
                    builder.store(inst.into(), slot(&builder));
                }
                Some(&own) if own < stage => {
                    let builder = Builder::before(inst);
                    inst.replace_with(builder.load(inst.ty(), slot(&builder)));
                }
                // These scopes may hold only within one iteration.
                _ if self.plan.runs[stage].contains(original) && inst != *original => {
                    ["alias.scope", "noalias"]
                        .into_iter()
                        .for_each(|kind| inst.set_metadata(kind, None));
                }
                _ if self.plan.runs[stage].contains(original) => {}
                // Nothing of this stage comes after such a branch, so it may go either way.
                _ if inst.next().is_none() => {
                    if inst.operand_count() > 1 {
                        inst.set_operand(0, module.int(1).zero());
                    }
                }
                _ if inst.ty().is_void() => inst.erase(),
                _ => inst.replace_with(inst.ty().poison()),
            }
        }
    }
}
