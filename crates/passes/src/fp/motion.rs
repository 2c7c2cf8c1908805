//! Merges and hoists carriers past the calls that cannot change what they compute.
//!
//! LLVM does the rest. It cannot do this part, because it sees the modes, the flags and all other hidden state as one
//! location. And a carrier that reads the mode says so even where the mode is fixed: the function's callers must know.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Block, Function, Inst, Loop, Value};
use tailor_model::fp::{Env, FunctionEnv};

use super::{calls, carrier, function_env, is_optimizable};
use crate::ir::float::{flags_of, set_flags};
use crate::pass::Context;

/// How many equal operations are tried as a stand-in for another.
const MAX_CANDIDATES: usize = 16;

/// The function's environment, as far as it can be relied on for an operation.
fn trusted(function: Function) -> impl Fn(&Env) -> FunctionEnv {
    let env = function_env::of(function);
    // C code changes modes in ordinary functions and then calls helpers that say they depend on them.
    let is_doubtful =
        !function_env::is_stated(function) && function.calls().any(calls::may_change_modes);
    move |operation| match is_doubtful && operation.effective_rounding().is_none() {
        true => env.after_inlining(&FunctionEnv::CHANGING),
        false => env,
    }
}

/// The carriers that LLVM's own passes will not move past a call, and that `rule` accepts.
fn ordered_carriers(function: Function<'_>, rule: fn(&Env, &FunctionEnv) -> bool) -> Vec<Inst<'_>> {
    if !is_optimizable(function) {
        return Vec::new();
    }
    let mut carriers = carrier::all(function);
    carriers.retain(|(inst, _)| inst.hidden_access().reads());
    if !carriers.is_empty() {
        let function_env = trusted(function);
        carriers.retain(|(_, operation)| rule(&operation.env, &function_env(&operation.env)));
    }
    carriers.into_iter().map(|(inst, _)| inst).collect()
}

/// Where the modes that are in force were last set, or where paths with different ones met.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Epoch<'m> {
    After(Inst<'m>),
    From(Block<'m>),
}

/// The epoch of each call. If one dominates another of the same epoch, no mode changes between them.
fn epochs(function: Function<'_>) -> HashMap<Inst<'_>, Epoch<'_>> {
    let changes: HashSet<Inst> =
        function.calls().filter(|&call| calls::may_change_modes(call)).collect();
    let (mut at_entry, mut of_calls) = (HashMap::new(), HashMap::new());
    let mut open: Vec<_> =
        function.blocks().next().map(|entry| (entry, Epoch::From(entry))).into_iter().collect();
    while let Some((block, arriving)) = open.pop() {
        let mut epoch = match at_entry.get(&block) {
            Some(&known) if known == arriving || known == Epoch::From(block) => continue,
            // With one way in, a block follows its predecessor, which has changed.
            Some(_) if block.predecessors().len() > 1 => Epoch::From(block),
            _ => arriving,
        };
        at_entry.insert(block, epoch);
        for call in block.insts().filter(|inst| inst.is_call()) {
            of_calls.insert(call, epoch);
            epoch = if changes.contains(&call) { Epoch::After(call) } else { epoch };
        }
        open.extend(block.successors().into_iter().map(|successor| (successor, epoch)));
    }
    of_calls
}

pub fn merge<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let carriers = ordered_carriers(function, Env::may_delete);
    if carriers.len() < 2 {
        return false;
    }
    let (anywhere, epochs): (HashSet<_>, _) = (
        ordered_carriers(function, Env::may_merge_anywhere).into_iter().collect(),
        epochs(function),
    );
    let analysis = cx.host.analyze(function);
    let mut seen: HashMap<(Vec<Value>, Option<Epoch>), Vec<Inst>> = HashMap::new();
    for inst in carriers {
        // A call's operands end with its callee, which stands for the operation and its environment.
        let epoch = (!anywhere.contains(&inst))
            .then(|| epochs.get(&inst).copied().unwrap_or(Epoch::After(inst)));
        let equal = seen.entry((inst.operands().collect(), epoch)).or_default();
        match equal
            .iter()
            .rev()
            .take(MAX_CANDIDATES)
            .find(|&&first| analysis.dominates(first.into(), inst))
        {
            Some(&first) => {
                set_flags(first, flags_of(first) & flags_of(inst));
                inst.replace_with(first);
            }
            None => equal.push(inst),
        }
    }
    true
}

pub fn hoist<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let carriers = ordered_carriers(function, Env::may_add_exceptions);
    if carriers.is_empty() {
        return false;
    }
    let anywhere: HashSet<_> = ordered_carriers(function, Env::may_speculate).into_iter().collect();
    let analysis = cx.host.analyze(function);
    let mut calm = HashMap::new();
    let mut keeps_modes = |around: Loop<'_, 'm>| {
        let changes = |inst: Inst| inst.is_call() && calls::may_change_modes(inst);
        *calm.entry(around.header()).or_insert_with(|| !around.insts().any(changes))
    };
    for inst in carriers {
        while let Some(around) = analysis.loop_of(inst.block())
            && inst
                .operands()
                .filter_map(Value::as_inst)
                .all(|operand| !around.contains(operand.block()))
            && (anywhere.contains(&inst) || keeps_modes(around))
            && let Some(end) = around.preheader().and_then(|preheader| preheader.terminator())
        {
            inst.move_before(end);
        }
    }
    true
}
