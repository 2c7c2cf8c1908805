//! Decides from each function's own text which of its loops are sums, and replaces those by calls.

use tailor_llvm::{Builder, Function, Inst, Loop, Opcode, Value};
use tailor_model::fp::FastMath;

use super::calls::{self, Role, nothing, plus};
use super::find::{self, Exit, Sum, incoming, is_summed};
use super::{counting, escapes, library};
use crate::fp;
use crate::ir::float::set_flags;
use crate::ir::{Facts, add_variable, hints, names};
use crate::pass::{Context, Pass, When};

pub const MARK: Pass = Pass {
    name: "tailor-find-sums",
    about: "Under -fvector-sums, fix the order of the sums in loops",
    when: When::Finishing,
    run,
};

const PROMOTE: &str = "sroa<preserve-cfg>,loop-simplify,lcssa";

fn run(cx: &Context) {
    let is_open =
        |function: &Function| cx.options.fp.vector_sums && !function.has_fact(names::SUMS_DECIDED);
    let mut changed = Vec::new();
    for function in cx.module.definitions().into_iter().filter(is_open) {
        function.add_fact(names::SUMS_DECIDED);
        let adds = |inst: Inst| is_summed(*inst) && !find::bases(inst).is_empty();
        if function.blocks().nth(2).is_none() {
            continue;
        }
        let is_algorithm = library::is_algorithm(function);
        if !is_algorithm && !function.insts().any(adds) {
            continue;
        }
        // A function without sums stays as it is, for the debugger's sake.
        let trial = function.duplicate();
        let has_sums = !cx.module.quietly(|| expose(cx, trial, is_algorithm)).is_empty();
        trial.erase_if_unused();
        if has_sums {
            mark_all(cx, function, &expose(cx, function, is_algorithm));
            changed.push(function);
        }
    }
    cx.set_apart(changed, ".sums");
    if let Some(marker) = cx.module.function(names::ORDERED_ADDITION.text) {
        for call in marker.call_sites() {
            fp::erase_marker(call);
        }
        marker.erase_if_unused();
    }
}

/// Brings a function to the same form at every optimization level, and finds its sums.
fn expose<'m>(cx: &Context<'_, 'm>, function: Function<'m>, is_algorithm: bool) -> Vec<Sum<'m>> {
    if is_algorithm {
        library::inline_operations(function);
    }
    // What only a debugger or a coverage tool needs must not count.
    let kept_alive: Vec<_> =
        function.calls().filter(|it| it.intrinsic_name() == Some("llvm.fake.use")).collect();
    kept_alive.into_iter().for_each(Inst::erase);
    let mut blocks = usize::MAX;
    while function.blocks().count() < blocks {
        blocks = function.blocks().count();
        function.remove_dead_blocks();
    }
    // SROA would make one vector of the members that an architecture passes in one register.
    cx.run_regardless(function, "loop-simplify");
    escapes::shadow(cx, function);
    cx.run_regardless(function, PROMOTE);
    if escapes::shadow(cx, function) {
        cx.run_regardless(function, PROMOTE);
    }
    find::all(&cx.host.analyze(function), function)
}

fn mark_all<'m>(cx: &Context<'_, 'm>, function: Function<'m>, sums: &[Sum<'m>]) {
    let analysis = cx.host.analyze(function);
    sums.iter().filter_map(|sum| analysis.loop_of(sum.phi.block())).for_each(hold_loop);
    drop(analysis);
    sums.iter().for_each(|sum| _ = mark(sum));
}

/// Takes away a pragma's licence, by which LLVM would reorder a sum in its own way.
pub fn revoke_licence(at: Loop) {
    let (module, mut own) = (at.header().function().module(), at.hints());
    let is_off =
        hints::value(&own, hints::ENABLE) == Some(0) || hints::value(&own, hints::WIDTH) == Some(1);
    let is_licence = |name: String| name.starts_with(hints::VECTORIZE) || name == hints::INTERLEAVE;
    own.retain(|&hint| !hints::name(hint).is_some_and(is_licence));
    own.extend(is_off.then(|| hints::with_value(module, hints::IS_VECTORIZED, 1)));
    at.set_hints(&own);
}

/// Unrolling would cost the sum its blocks.
fn hold_loop(at: Loop) {
    revoke_licence(at);
    let (module, mut own) = (at.header().function().module(), at.hints());
    if !hints::has(&own, hints::UNROLL) {
        own.extend(
            [hints::NO_UNROLL, names::SUMMING_LOOP.text].map(|name| hints::bare(module, name)),
        );
    }
    at.set_hints(&own);
}

/// Lets it be unrolled again.
pub fn release_loop(at: Loop) {
    let mut own = at.hints();
    if hints::has(&own, names::SUMMING_LOOP.text) {
        hints::remove(&mut own, &[hints::NO_UNROLL, names::SUMMING_LOOP.text]);
        at.set_hints(&own);
    }
}

/// With nothing in place of the phi, the chain computes the iteration's term. Returns the state.
pub fn mark<'m>(sum: &Sum<'m>) -> Value<'m> {
    let Sum { phi, entrance, last, counted_at, .. } = *sum;
    let (function, ty) = (phi.function(), phi.ty());
    let state = add_variable(function, counting::state_type(function.module()));
    calls::insert(entrance, Role::Begin, ty, &[state, incoming(phi, entrance.block())]);
    calls::insert(counted_at, Role::Add, ty, &[state, last]);
    phi.replace_with(nothing(ty));
    for Exit { block, users, counted } in &sum.exits {
        let Some(place) = block.first_insertion_point() else { continue };
        let total = *calls::insert(place, Role::End, ty, &[state]);
        for &user in users {
            let done =
                user.incoming_blocks().into_iter().enumerate().filter(|it| counted.contains(&it.1));
            done.for_each(|(index, _)| user.set_operand(index, nothing(ty)));
            if user.operands().all(|rest| rest == nothing(ty)) {
                user.replace_with(total);
            } else {
                // The loop was left in the middle of an iteration.
                let whole = plus(&Builder::before(place), total, total);
                user.replace_uses_with(whole);
                whole.as_inst().inspect(|whole| whole.set_operand(1, user));
            }
        }
    }
    for &inst in &sum.chain {
        set_flags(inst, FastMath::empty());
        // A term is a number of the sum's type, so that every architecture has the same.
        if inst.opcode() == Opcode::LLVMCall {
            fp::split_contraction(inst);
        }
    }
    state
}
