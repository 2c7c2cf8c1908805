//! Runs a loop with sums in blocks, and then as it was for the iterations that are left.
//!
//! A block's inner loop only stores its terms, which one addition of vectors then takes. The order is
//! therefore the same however that loop is vectorized, if it is.

use std::collections::HashMap;

use tailor_llvm::{
    Block, Builder, Function, Inst, IntPredicate, Loop, Metadata, Opcode, Severity, Type, Value,
};

use super::calls::{self, Role, fold, is_carried, lanes, nothing, plus, role};
use super::find::{self, incoming};
use super::{counting, mark};
use crate::ir::{Facts, Symbols, add_variable, hints, names, weights};
use crate::pass::{Context, Pass, When};

pub const EXPAND: Pass = Pass {
    name: "tailor-expand-sums",
    about: "Run the loops with sums in blocks that vectorize",
    when: When::Finishing,
    run: |cx| {
        if calls::in_use(cx.module) {
            cx.module.definitions().into_iter().for_each(|function| expand(cx, function));
            cx.module
                .functions_under(names::SUM)
                .into_iter()
                .for_each(|it| _ = it.erase_if_unused());
        }
    },
};

/// How many iterations a sum is taken to have, and how many of them to be left over.
const USUAL_TERMS: u32 = 512;
const USUAL_REST: u32 = 8;

struct Plan<'m> {
    entrance: Inst<'m>,
    blocks: Vec<Block<'m>>,
    latch: Inst<'m>,
    exit: Block<'m>,
    repeats: Value<'m>,
    hints: Vec<Metadata<'m>>,
}

fn steps(function: Function<'_>) -> Vec<Inst<'_>> {
    function.calls().filter(|&call| role(call) == Some(Role::Step)).collect()
}

fn make_plain(step: Inst) {
    step.replace_with(plus(&Builder::before(step), step.operand(0), step.operand(1)));
}

pub fn expand<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    if steps(function).is_empty() {
        return;
    }
    cx.run(function, "loop-simplify,lcssa");
    let analysis = cx.host.analyze(function);
    let has_sums = |at: &Loop| at.header().phis().any(is_carried);
    let (counted, mut others): (Vec<_>, Vec<_>) =
        analysis.loops().into_iter().filter(has_sums).partition(|at| at.has_exact_count());
    // One test for overlaps then serves all the blocks.
    let stores = |at: &&Loop| at.insts().any(|inst| inst.opcode() == Opcode::LLVMStore);
    others.extend(
        counted
            .iter()
            .filter(stores)
            .filter(|at| at.memory_vectorizes())
            .filter_map(|at| at.version()),
    );
    let (counted, others) = (headers(counted), headers(others));
    drop(analysis);
    others.into_iter().for_each(|header| count_terms(cx, header));

    cx.run(function, "loop-simplify,lcssa");
    let analysis = cx.host.analyze(function);
    let plans: Vec<_> =
        counted.into_iter().filter_map(|it| Plan::of(analysis.loop_of(it)?)).collect();
    drop(analysis);
    plans.iter().for_each(Plan::apply);

    let analysis = cx.host.analyze(function);
    for step in steps(function) {
        if analysis.loop_of(step.block()).is_some_and(|at| has_sums(&at)) {
            step.report(Severity::Error, "-fvector-sums cannot keep this sum's order");
        }
        make_plain(step);
    }
}

fn headers<'m>(loops: Vec<Loop<'_, 'm>>) -> Vec<Block<'m>> {
    loops.into_iter().map(Loop::header).collect()
}

/// Gives a loop's sums the form that needs no count.
fn count_terms<'m>(cx: &Context<'_, 'm>, header: Block<'m>) {
    let function = header.function();
    let phis: Vec<_> = header.phis().filter(|&phi| is_carried(phi)).collect();
    let analysis = cx.host.analyze(function);
    let at = analysis.loop_of(header).expect("it is a header");
    at.insts()
        .filter(|&it| role(it) == Some(Role::Step))
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(make_plain);
    let sums: Vec<_> = phis
        .into_iter()
        .map(|phi| find::of(&analysis, at, phi).expect("a step is a sum"))
        .collect();
    drop(analysis);
    for sum in sums {
        let all: Vec<_> = mark::mark(&sum).users().into_iter().filter_map(Value::as_inst).collect();
        counting::lower(&all, true);
    }
    cx.run(function, "mem2reg,loop-simplify,lcssa");
}

impl<'m> Plan<'m> {
    fn of(at: Loop<'_, 'm>) -> Option<Self> {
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

    fn apply(&self) {
        use IntPredicate::{LLVMIntEQ, LLVMIntUGE};
        let Self { entrance, latch, repeats, .. } = *self;
        let (function, header, before) = (entrance.function(), self.blocks[0], entrance.block());
        let (module, word, phis) =
            (function.module(), repeats.ty(), header.phis().collect::<Vec<_>>());
        let size = phis.iter().find(|&&phi| is_carried(phi)).map_or(0, |phi| lanes(phi.ty()));
        let number = |value: u32| word.constant(value.into());
        let copies = Block::copy_all(&self.blocks);
        let pairs =
            self.blocks.iter().zip(&copies).flat_map(|(old, new)| old.insts().zip(new.insts()));
        let copy_of: HashMap<Value, Inst> = pairs.map(|(old, new)| (*old, new)).collect();
        let copied = |value: Value<'m>| copy_of.get(&value).map_or(value, |copy| **copy);
        let (inner, inner_latch) = (copies[0], copy_of[&*latch].block());
        let [outer, outer_latch, done, rest] = [(); 4].map(|()| function.add_block());
        let end_of = |block| Builder::at_end(block).located_at(latch);

        let builder = Builder::before(entrance);
        let count = builder.binary(Opcode::LLVMAdd, repeats, number(1));
        let is_long = builder.compare(LLVMIntUGE, count, number(size));
        weights::set(builder.branch(is_long, outer, rest), [1, 1]);
        entrance.erase();

        let left = end_of(outer).phi(word, &[(count, before)]);
        let lane = Builder::before(copy_of[&*phis[0]]).phi(word, &[(word.zero(), outer)]);
        let mut results = HashMap::new();
        let mut buffers = Vec::new();
        for &phi in &phis {
            let (ty, first, last) = (phi.ty(), incoming(phi, before), incoming(phi, latch.block()));
            let (from, copy) =
                (phi.incoming_blocks().iter().position(|&it| it == before), copy_of[&*phi]);
            let from = from.expect("the preheader leads to the header");
            let result = if is_carried(phi) {
                let (step, vector) = (copy_of[&last], ty.vector(size));
                let buffer = self.buffer(vector);
                let builder = Builder::before(step);
                builder.store(step.operand(1), builder.element_address(ty, buffer, *lane));
                let sums = end_of(outer).phi(vector, &[(nothing(vector), before)]);
                let terms = end_of(outer_latch).load(vector, buffer);
                terms.set_alignment(buffer.as_inst().and_then(Inst::room_alignment).unwrap_or(1));
                let next = plus(&end_of(outer_latch), *sums, *terms);
                sums.add_incoming(next, outer_latch);
                buffers.push((buffer, step));
                plus(&end_of(done), first, fold(&end_of(done), next))
            } else {
                let start = end_of(outer).phi(ty, &[(first, before), (copied(last), outer_latch)]);
                copy.set_operand(from, start);
                copied(last)
            };
            results.insert(last, result);
            phi.set_operand(from, end_of(rest).phi(ty, &[(first, before), (result, done)]));
        }
        inner.replace_phi_predecessor(before, outer);
        header.replace_phi_predecessor(before, rest);
        for phi in self.exit.phis() {
            let value = incoming(phi, latch.block());
            phi.add_incoming(results.get(&value).copied().unwrap_or_else(|| copied(value)), done);
        }
        for (buffer, step) in buffers {
            for (name, block) in
                [("llvm.lifetime.start", outer), ("llvm.lifetime.end", outer_latch)]
            {
                let marker = module.intrinsic(name, &[buffer.ty()]).expect("LLVM has lifetimes");
                end_of(block).call(marker, &[buffer]);
            }
            step.replace_with(step.operand(0));
        }

        let repeat = |branch: Inst<'m>, trips: u32, own: Vec<Metadata<'m>>| {
            let stays = |next| if [header, inner, outer].contains(&next) { trips - 1 } else { 1 };
            weights::set(branch, branch.block().successors().into_iter().map(stays));
            branch.set_metadata("llvm.loop", Some(module.loop_metadata(&own)));
        };
        end_of(outer).jump(inner);
        copy_of[&*latch].erase();
        let builder = end_of(inner_latch);
        let next = builder.binary(Opcode::LLVMAdd, *lane, number(1));
        lane.add_incoming(next, inner_latch);
        let mut own = self.hints.clone();
        own.retain(|&hint| {
            !hints::has(&[hint], hints::UNROLL) && !hints::has(&[hint], hints::PARALLEL)
        });
        repeat(
            builder.branch(builder.compare(LLVMIntEQ, next, number(size)), outer_latch, inner),
            size,
            own,
        );

        let builder = end_of(outer_latch);
        let fewer = builder.binary(Opcode::LLVMSub, *left, number(size));
        left.add_incoming(fewer, outer_latch);
        let again = builder.branch(builder.compare(LLVMIntUGE, fewer, number(size)), outer, done);
        repeat(again, USUAL_TERMS / size, vec![hints::bare(module, hints::NO_UNROLL)]);

        let builder = end_of(done);
        weights::set(
            builder.branch(builder.compare(LLVMIntEQ, fewer, word.zero()), self.exit, rest),
            [1, 1],
        );
        end_of(rest).jump(header);
        let scalar = hints::with_value(module, hints::IS_VECTORIZED, 1);
        repeat(latch, USUAL_REST, [&self.hints[..], &[scalar]].concat());
        let own = self.blocks.iter().flat_map(|block| block.insts());
        own.filter(|&it| role(it) == Some(Role::Step))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(make_plain);
    }

    /// Only a clone, which short loops do not call, pays for aligning its frame.
    fn buffer(&self, vector: Type<'m>) -> Value<'m> {
        let function = self.latch.function();
        let buffer = add_variable(function, vector);
        let bytes = if function.has_fact(names::VERSION) { 64 } else { 16 };
        buffer.as_inst().inspect(|room| room.set_alignment(bytes));
        buffer
    }
}
