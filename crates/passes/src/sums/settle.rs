//! Chooses each sum's form, by what LLVM has made of its loop.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Analysis, Block, Builder, Function, Inst, Loop, Opcode, Prototype, Value};

use super::calls::{self, Role, lanes, plus, role};
use super::find::{bases, is_summed};
use super::mark::{release_loop, revoke_licence};
use super::{counting, steps};
use crate::ir::{add_variable, hints};
use crate::pass::{Context, FunctionPass, Pass, When};

pub const SHORTEN: FunctionPass = FunctionPass {
    name: "tailor-shorten-sums",
    about: "Make plain additions of the sums that have too few terms for lanes",
    run: |cx, function| cx.options.fp.vector_sums && settle(cx, function, false),
};

pub const SETTLE: Pass = Pass {
    name: "tailor-settle-sums",
    about: "Tie each sum to its loop, or have it count its terms",
    when: When::Finishing,
    run: |cx| {
        for function in cx.module.definitions().into_iter().filter(|_| cx.options.fp.vector_sums) {
            keep_others_in_order(cx, function);
        }
        if calls::in_use(cx.module) {
            cx.module.definitions().into_iter().for_each(|function| _ = settle(cx, function, true));
        }
    },
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Short,
    Stepped,
    Counting,
}

/// Where a call that adds stands.
enum Place<'a, 'm> {
    /// It runs at most once for each sum.
    Straight,
    /// It runs at most once in each iteration, and a sum sees one run of the loop.
    Within(Loop<'a, 'm>),
    Unknown,
}

/// What is left alone keeps the order of the source, under `omp simd` too.
fn keep_others_in_order<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    let mut all = function.blocks().filter_map(|block| block.terminator()?.metadata("llvm.loop"));
    if !all.any(|id| hints::has(&id.operands(), hints::VECTORIZE)) {
        return;
    }
    let is_addition =
        |value: Value| is_summed(value) && value.as_inst().is_some_and(|it| !bases(it).is_empty());
    for at in cx.host.analyze(function).loops() {
        let accumulates = |inst: Inst<'m>| match inst.opcode() {
            Opcode::LLVMPHI => {
                inst.block() == at.header() && inst.users().into_iter().any(is_addition)
            }
            Opcode::LLVMStore => {
                is_addition(inst.operand(0))
                    && inst.operand(1).as_inst().is_none_or(|it| !at.contains(it.block()))
            }
            _ => false,
        };
        if at.insts().any(accumulates) {
            revoke_licence(at);
        }
    }
}

/// The calls on each state.
fn states(function: Function<'_>) -> Vec<Vec<Inst<'_>>> {
    let (mut all, mut index) = (Vec::<Vec<_>>::new(), HashMap::new());
    for call in function.calls().filter(|&call| role(call).is_some_and(|role| role != Role::Step)) {
        let at = *index.entry(call.operand(0)).or_insert(all.len());
        all.resize(all.len().max(at + 1), Vec::new());
        all[at].push(call);
    }
    all
}

/// A coroutine's state may have moved into its frame.
fn is_private(state: Value) -> bool {
    let is_own = |user: Inst| {
        role(user).is_some()
            || user.intrinsic_name().is_some_and(|it| it.starts_with("llvm.lifetime."))
    };
    state.as_inst().is_some_and(|it| it.room_type().is_some())
        && state.users().into_iter().all(|user| user.as_inst().is_some_and(is_own))
}

fn settle<'m>(cx: &Context<'_, 'm>, function: Function<'m>, is_final: bool) -> bool {
    if states(function).is_empty() {
        return false;
    }
    let wants_speed = cx.host.vectorizers().loops
        && !["optnone", "optsize", "minsize"].iter().any(|name| function.attributes().has(name));
    if is_final && wants_speed {
        cx.run(function, "loop-simplify,lcssa");
    }
    let analysis = cx.host.analyze(function);
    let judge = |all: Vec<Inst<'m>>| (form(&analysis, &all, is_final && wants_speed), all);
    let mut plans: Vec<_> = states(function).into_iter().map(judge).collect();
    plans.retain(|(form, _)| is_final || *form == Form::Short);
    let settled: HashSet<_> = plans.iter().flat_map(|(_, all)| all).copied().collect();
    let is_waiting = |inst: Inst<'m>| role(inst) == Some(Role::Add) && !settled.contains(&inst);
    let loops: HashSet<_> = settled.iter().filter_map(|it| analysis.loop_of(it.block())).collect();
    loops.into_iter().filter(|at| !at.insts().any(is_waiting)).for_each(release_loop);
    drop(analysis);

    for (form, all) in &plans {
        match form {
            Form::Counting => counting::lower(all, is_private(all[0].operand(0))),
            Form::Short | Form::Stepped => carry(all, *form),
        }
    }
    if !plans.is_empty() {
        cx.run(function, "mem2reg");
    }
    if plans.iter().any(|(form, _)| *form == Form::Stepped) {
        steps::spare_short_runs(cx, function);
    }
    !plans.is_empty()
}

fn form<'m>(analysis: &Analysis<'m>, all: &[Inst<'m>], may_step: bool) -> Form {
    if !is_private(all[0].operand(0)) {
        return Form::Counting;
    }
    let adds = || all.iter().copied().filter(|&call| role(call) == Some(Role::Add));
    let most = |add| match place(analysis, add) {
        Place::Straight => Some(1),
        Place::Within(at) => at.max_trips().map(u64::from),
        Place::Unknown => None,
    };
    let size = lanes(calls::sum_type(all[0]));
    let is_alone = |add: Inst<'m>| {
        all_adds(add.operand(0), add.next(), None).iter().all(|&next| next == add)
            && match place(analysis, add) {
                Place::Straight => true,
                Place::Within(at) => has_blocks(analysis, at, add),
                Place::Unknown => false,
            }
    };
    if adds().map(most).sum::<Option<u64>>().is_some_and(|total| total < size.into()) {
        Form::Short
    } else if may_step && adds().all(is_alone) {
        Form::Stepped
    } else {
        Form::Counting
    }
}

/// Whether the loop can run in blocks, and may then vectorize.
fn has_blocks<'m>(analysis: &Analysis<'m>, at: Loop<'_, 'm>, add: Inst<'m>) -> bool {
    let fits = |inst: Inst<'m>| match role(inst) {
        Some(role) => role == Role::Add && calls::sum_type(inst) == calls::sum_type(add),
        None => !inst.is_call() || inst.callee().is_some_and(may_have_lanes),
    };
    at.is_innermost()
        && at.has_exact_count()
        && analysis.precedes(add.block(), at.back_branch().block())
        && !hints::has(&at.hints(), hints::IS_VECTORIZED)
        && at.insts().all(|inst| fits(inst) && inst.opcode() != Opcode::LLVMCallBr)
}

fn may_have_lanes(callee: Function) -> bool {
    let is_known =
        callee.library_prototype() == Prototype::Matches && callee.return_type().is_float();
    callee.is_llvms() || is_known || callee.attributes().has("vector-function-abi-variant")
}

fn place<'a, 'm>(analysis: &'a Analysis<'m>, add: Inst<'m>) -> Place<'a, 'm> {
    let state = add.operand(0);
    let repeats = |start, stop| all_adds(state, start, stop).contains(&add);
    if !repeats(add.next(), None) {
        return Place::Straight;
    }
    let is_confined = |at: &Loop<'a, 'm>| {
        let is_edge = |inst: Inst<'m>| {
            role(inst).is_some_and(|role| role != Role::Add) && inst.operand(0) == state
        };
        !repeats(add.next(), Some(at.header()))
            && !at.insts().any(is_edge)
            && !at.exits().into_iter().any(|exit| repeats(exit.insts().next(), None))
    };
    analysis.loop_of(add.block()).filter(is_confined).map_or(Place::Unknown, Place::Within)
}

/// The calls that may add to a sum from an instruction on, short of a block.
fn all_adds<'m>(
    state: Value<'m>,
    start: Option<Inst<'m>>,
    stop: Option<Block<'m>>,
) -> Vec<Inst<'m>> {
    let (mut open, mut adds) = (Vec::from_iter(start), Vec::new());
    let mut seen: HashSet<_> = stop.into_iter().collect();
    'blocks: while let Some(first) = open.pop() {
        for inst in std::iter::successors(Some(first), |inst| inst.next()) {
            match (inst.is_call() && inst.operand(0) == state).then(|| role(inst)).flatten() {
                Some(Role::Add) => adds.push(inst),
                Some(_) => continue 'blocks,
                None => {}
            }
        }
        let next = first.block().successors().into_iter().filter(|&block| seen.insert(block));
        open.extend(next.filter_map(|block| block.insts().next()));
    }
    adds
}

/// Keeps a sum in one variable.
fn carry(all: &[Inst], form: Form) {
    let (state, ty) = (all[0].operand(0), calls::sum_type(all[0]));
    let variable = add_variable(all[0].function(), ty);
    let repeats = |&&call: &&Inst| {
        form == Form::Stepped && !all_adds(call.operand(0), call.next(), None).is_empty()
    };
    let steps: Vec<_> = all.iter().filter(repeats).collect();
    for call in all {
        let builder = Builder::before(*call);
        let now = || *builder.load(ty, variable);
        let next = match role(*call) {
            Some(Role::Begin) => call.operand(1),
            Some(Role::Add) if steps.contains(&call) => {
                *calls::insert(*call, Role::Step, ty, &[now(), call.operand(1)])
            }
            Some(Role::Add) => plus(&builder, now(), call.operand(1)),
            _ => {
                call.replace_with(now());
                continue;
            }
        };
        builder.store(next, variable);
        call.erase();
    }
    state.users().into_iter().filter_map(Value::as_inst).for_each(Inst::erase);
    state.as_inst().into_iter().for_each(Inst::erase);
}
