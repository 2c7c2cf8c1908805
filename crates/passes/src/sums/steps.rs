//! Readies the loops whose sums are steps, and hands each to the form that it can take.

use tailor_llvm::{Block, Builder, Function, Inst, IntPredicate, Loop, Opcode, Severity, Value};

use super::blocks::Plan;
use super::calls::{self, Role, is_carried, least_trips, make_all_plain, make_plain, role};
use super::{counting, find, mark};
use crate::ir::{Symbols, copy_loop, hints, names, weights};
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

fn steps(function: Function<'_>) -> Vec<Inst<'_>> {
    function.calls().filter(|&call| role(call) == Some(Role::Step)).collect()
}

/// Sends the runs that fill no block through a copy of the loop as it was, which then pays for no clone's call.
pub fn spare_short_runs<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    cx.run(function, "loop-simplify,lcssa");
    let analysis = cx.host.analyze(function);
    let loops = analysis.loops().into_iter().filter(|at| at.fixed_trips().is_none());
    let plan = |at| {
        let (size, plan) = least_trips(at).zip(Plan::of(at))?;
        let trips = analysis.frequency(plan.blocks[0]) / analysis.frequency(plan.entrance.block());
        let odds = match weights::are_counted(plan.latch) {
            true if trips >= size.into() => [1, 64],
            true => [64, 1],
            // A jump matters only to a short run.
            false => [3, 1],
        };
        Some((size, odds, plan))
    };
    let plans: Vec<_> = loops.filter_map(plan).collect();
    drop(analysis);
    for (size, odds, Plan { entrance, blocks, exit, repeats, hints, .. }) in plans {
        let (copies, builder) = (copy_loop(&blocks, &[exit]), Builder::before(entrance));
        let is_short = builder.compare(
            IntPredicate::LLVMIntULT,
            repeats,
            repeats.ty().constant((size - 1).into()),
        );
        weights::set(builder.branch(is_short, copies[0], blocks[0]), odds);
        entrance.erase();
        make_all_plain(&copies);
        let scalar = [hints, vec![hints::with_value(cx.module, hints::IS_VECTORIZED, 1)]].concat();
        for back in copies
            .iter()
            .filter(|it| it.successors().contains(&copies[0]))
            .filter_map(|it| it.terminator())
        {
            hints::set(back, &scalar);
        }
    }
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
    make_all_plain(&at.blocks());
    let sums: Vec<_> = phis
        .into_iter()
        .map(|phi| find::of(&analysis, at, phi).expect("a step is a sum"))
        .collect();
    drop(analysis);
    // A sum names the blocks that leave the loop, and lowering one splits them. So all are marked first.
    for state in sums.iter().map(mark::mark).collect::<Vec<_>>() {
        let all: Vec<_> = state.users().into_iter().filter_map(Value::as_inst).collect();
        counting::lower(&all, true);
    }
    cx.run(function, "mem2reg,loop-simplify,lcssa");
}
