//! Runs a loop with sums in blocks, then in groups, and then as it was for the iterations that are left.
//!
//! The inner loop of a block or a group only stores its terms, which one addition of vectors then takes.
//! The order is therefore the same however that loop is vectorized, if it is.

use std::collections::HashMap;

use tailor_llvm::{Block, Builder, Inst, IntPredicate, Loop, Metadata, Opcode, Type, Value};

use super::calls::{fold, group, is_carried, lanes, make_all_plain, nothing, plus};
use super::find::incoming;
use crate::ir::{Facts, add_variable, hints, names, weights};

/// How many iterations a sum is taken to have.
const USUAL_TERMS: u32 = 512;

/// How often the loop of groups, and the last loop, are taken to run.
const USUAL_REST: u32 = 2;

pub struct Plan<'m> {
    pub entrance: Inst<'m>,
    pub blocks: Vec<Block<'m>>,
    pub latch: Inst<'m>,
    pub exit: Block<'m>,
    pub repeats: Value<'m>,
    pub hints: Vec<Metadata<'m>>,
}

/// How far the loop has come at the end of a basic block.
struct Progress<'m> {
    block: Block<'m>,
    /// The number of iterations that are left.
    left: Value<'m>,
    /// The value of each phi of the header. A sum has its lanes there.
    carried: Vec<Value<'m>>,
    /// What each phi of the exit would get, unless that is a sum.
    outputs: Vec<Value<'m>>,
}

impl<'m> Plan<'m> {
    pub fn of(at: Loop<'_, 'm>) -> Option<Self> {
        at.has_exact_count().then_some(())?;
        Some(Self {
            entrance: at.preheader()?.terminator()?,
            blocks: at.blocks(),
            latch: at.back_branch(),
            exit: at.exits().pop()?,
            repeats: at.expand_count(),
            hints: at.hints(),
        })
    }

    fn phis(&self) -> Vec<Inst<'m>> {
        self.blocks[0].phis().collect()
    }

    fn end_of(&self, block: Block<'m>) -> Builder<'m> {
        Builder::at_end(block).located_at(self.latch)
    }

    /// Ends a block by a test of whether a count has reached a number.
    fn branch(
        &self,
        from: Block<'m>,
        count: Value<'m>,
        least: u32,
        to: [Block<'m>; 2],
        odds: [u32; 2],
    ) -> Inst<'m> {
        let (builder, least) = (self.end_of(from), count.ty().constant(least.into()));
        let branch =
            builder.branch(builder.compare(IntPredicate::LLVMIntUGE, count, least), to[0], to[1]);
        weights::set(branch, odds);
        branch
    }

    /// Changes the lanes of each sum, at the end of a block.
    fn with_sums(
        &self,
        from: &Progress<'m>,
        change: impl Fn(Inst<'m>, Value<'m>) -> Value<'m>,
    ) -> Vec<Value<'m>> {
        let each = |(phi, &value)| if is_carried(phi) { change(phi, value) } else { value };
        self.phis().into_iter().zip(&from.carried).map(each).collect()
    }

    pub fn apply(&self) {
        let (function, before, phis) = (self.latch.function(), self.entrance.block(), self.phis());
        let Some(ty) = phis.iter().find(|&&phi| is_carried(phi)).map(|phi| phi.ty()) else {
            return;
        };
        let [blocks, between, groups, done, rest] = [(); 5].map(|()| function.add_block());
        self.entrance.erase();
        let one = self.repeats.ty().constant(1);
        let mut start = Progress {
            block: before,
            left: self.end_of(before).binary(Opcode::LLVMAdd, self.repeats, one),
            carried: phis.iter().map(|&phi| incoming(phi, before)).collect(),
            outputs: Vec::new(),
        };
        start.carried = self.with_sums(&start, |_, _| nothing(ty.vector(lanes(ty))));
        self.branch(before, start.left, lanes(ty), [blocks, rest], [1 << 10, 1]);

        let mut middle =
            self.add_stage(&start, lanes(ty), [blocks, between], USUAL_TERMS / lanes(ty));
        middle.block = between;
        middle.carried =
            self.with_sums(&middle, |_, all| fold(&self.end_of(between), all, group(ty)));
        self.branch(between, middle.left, group(ty), [groups, done], [1, 1]);
        let last = self.add_stage(&middle, group(ty), [groups, done], USUAL_REST);

        let builder = self.end_of(done);
        let join = |(&early, &late): (&Value<'m>, &Value<'m>)| {
            *builder.phi(late.ty(), &[(early, between), (late, last.block)])
        };
        let mut end = Progress {
            block: done,
            left: join((&middle.left, &last.left)),
            carried: middle.carried.iter().zip(&last.carried).map(join).collect(),
            outputs: middle.outputs.iter().zip(&last.outputs).map(join).collect(),
        };
        end.carried = self.with_sums(&end, |phi, all| {
            plus(&builder, incoming(phi, before), fold(&builder, all, 1))
        });
        self.branch(done, end.left, 1, [rest, self.exit], [1, 1]);
        self.finish(before, rest, &end);
    }

    /// Leads from the groups to the exit, and to the loop as it was.
    fn finish(&self, before: Block<'m>, rest: Block<'m>, end: &Progress<'m>) {
        let (header, latch, phis) = (self.blocks[0], self.latch, self.phis());
        for (user, &output) in self.exit.phis().zip(&end.outputs) {
            let gets =
                |&phi: &Inst<'m>| incoming(phi, latch.block()) == incoming(user, latch.block());
            user.add_incoming(
                phis.iter().position(gets).map_or(output, |index| end.carried[index]),
                end.block,
            );
        }
        for (&phi, &value) in phis.iter().zip(&end.carried) {
            let first = self
                .end_of(rest)
                .phi(phi.ty(), &[(incoming(phi, before), before), (value, end.block)]);
            set_incoming(phi, before, *first);
        }
        header.replace_phi_predecessor(before, rest);
        self.end_of(rest).jump(header);
        let stays = |next| if next == header { USUAL_REST - 1 } else { 1 };
        weights::set(latch, latch.block().successors().into_iter().map(stays));
        hints::set(
            latch,
            &[self.plain_hints(), hints::as_it_is(latch.function().module()).to_vec()].concat(),
        );
        make_all_plain(&self.blocks);
    }

    /// The loop's hints that still hold for a part of it.
    fn plain_hints(&self) -> Vec<Metadata<'m>> {
        let holds = |&hint: &Metadata| {
            !hints::has(&[hint], hints::UNROLL) && !hints::has(&[hint], hints::PARALLEL)
        };
        self.hints.iter().copied().filter(holds).collect()
    }

    /// Adds a loop from `outer` to `after`, each of whose iterations runs `size` of the original's.
    fn add_stage(
        &self,
        from: &Progress<'m>,
        size: u32,
        [outer, after]: [Block<'m>; 2],
        trips: u32,
    ) -> Progress<'m> {
        let (function, word, latch) = (outer.function(), from.left.ty(), self.latch.block());
        let (module, outer_latch) = (function.module(), function.add_block());
        let copies = Block::copy_all(&self.blocks);
        let pairs =
            self.blocks.iter().zip(&copies).flat_map(|(old, new)| old.insts().zip(new.insts()));
        let copy_of: HashMap<Value, Inst> = pairs.map(|(old, new)| (*old, new)).collect();
        let copied = |value: Value<'m>| copy_of.get(&value).map_or(value, |copy| **copy);
        let (inner, inner_latch, phis) = (copies[0], copy_of[&*self.latch].block(), self.phis());
        let before = phis[0].incoming_blocks().into_iter().find(|&block| block != latch);
        let before = before.expect("the loop has a preheader");

        let (head, tail) = (self.end_of(outer), self.end_of(outer_latch));
        let start = |value: Value<'m>| head.phi(value.ty(), &[(value, from.block)]);
        let (left, starts) =
            (start(from.left), from.carried.iter().copied().map(start).collect::<Vec<_>>());
        let lane = Builder::before(copy_of[&*phis[0]]).phi(word, &[(word.zero(), outer)]);
        let (mut carried, mut steps) = (Vec::new(), Vec::new());
        for (&phi, start) in phis.iter().zip(starts) {
            let mut next = copied(incoming(phi, latch));
            if let Some(step) = next.as_inst().filter(|_| is_carried(phi)) {
                let (builder, (buffer, alignment)) =
                    (Builder::before(step), self.buffer(start.ty()));
                let mark =
                    |name| module.intrinsic(name, &[buffer.ty()]).expect("LLVM has lifetimes");
                head.call(mark("llvm.lifetime.start"), &[buffer]);
                builder.store(step.operand(1), builder.element_address(phi.ty(), buffer, *lane));
                let terms = tail.load(start.ty(), buffer);
                terms.set_alignment(alignment);
                tail.call(mark("llvm.lifetime.end"), &[buffer]);
                next = plus(&tail, *start, *terms);
                steps.push(step);
            } else {
                set_incoming(copy_of[&*phi], before, *start);
            }
            start.add_incoming(next, outer_latch);
            carried.push(next);
        }
        inner.replace_phi_predecessor(before, outer);
        head.jump(inner);
        let is_step = |value: &Value<'m>| steps.iter().any(|step| **step == *value);
        let output = |user| {
            Some(copied(incoming(user, latch)))
                .filter(|it| !is_step(it))
                .unwrap_or(user.ty().poison())
        };
        let outputs = self.exit.phis().map(output).collect();
        steps.into_iter().for_each(|step| step.replace_with(step.operand(0)));

        copy_of[&*self.latch].erase();
        let next = self.end_of(inner_latch).binary(Opcode::LLVMAdd, *lane, word.constant(1));
        lane.add_incoming(next, inner_latch);
        hints::set(
            self.branch(inner_latch, next, size, [outer_latch, inner], [1, size - 1]),
            &self.plain_hints(),
        );

        let fewer = tail.binary(Opcode::LLVMSub, *left, word.constant(size.into()));
        left.add_incoming(fewer, outer_latch);
        let end = Progress { block: outer_latch, left: fewer, carried, outputs };
        hints::set(
            self.branch(outer_latch, fewer, size, [outer, after], [trips - 1, 1]),
            &hints::as_it_is(module),
        );
        end
    }

    /// Room for a vector, and its alignment. Only a clone, which short runs do not call, pays for aligning its frame.
    fn buffer(&self, vector: Type<'m>) -> (Value<'m>, u32) {
        let function = self.latch.function();
        let (buffer, bytes) = (
            add_variable(function, vector),
            if function.has_fact(names::VERSION) { 64 } else { 16 },
        );
        buffer.as_inst().inspect(|room| room.set_alignment(bytes));
        (buffer, bytes)
    }
}

fn set_incoming<'m>(phi: Inst<'m>, from: Block<'m>, value: Value<'m>) {
    let index = phi.incoming_blocks().iter().position(|&block| block == from);
    phi.set_operand(index.expect("the block leads to the phi"), value);
}
