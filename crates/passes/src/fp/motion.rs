//! Merges and hoists carriers past calls, in functions where no call can change what they compute.
//!
//! LLVM does the rest. It cannot do this part, because a carrier that reads the mode says so even where the mode is
//! fixed: the function's callers must know.

use std::collections::HashMap;

use tailor_llvm::{Function, Inst, Value};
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

pub fn merge<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let carriers = ordered_carriers(function, Env::may_merge_anywhere);
    if carriers.len() < 2 {
        return false;
    }
    let analysis = cx.host.analyze(function);
    let mut seen: HashMap<Vec<Value>, Vec<Inst>> = HashMap::new();
    for inst in carriers {
        // A call's operands end with its callee, which stands for the operation and its environment.
        let equal = seen.entry(inst.operands().collect()).or_default();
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
    let carriers = ordered_carriers(function, Env::may_speculate);
    if carriers.is_empty() {
        return false;
    }
    let analysis = cx.host.analyze(function);
    for inst in carriers {
        while let Some(around) = analysis.loop_of(inst.block())
            && inst
                .operands()
                .filter_map(Value::as_inst)
                .all(|operand| !around.contains(operand.block()))
            && let Some(end) = around.preheader().and_then(|preheader| preheader.terminator())
        {
            inst.move_before(end);
        }
    }
    true
}
