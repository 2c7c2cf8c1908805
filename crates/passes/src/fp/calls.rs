//! What calls do to the floating-point environment.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst, Module, Prototype};
use tailor_model::fp::{Env, FunctionEnv, library};
use tailor_model::ir::text::FpMemory;

use super::{carrier, function_env};
use crate::ir::{Facts, names};

/// How many levels of ordinary callees are searched for a change of mode.
const SEARCH_DEPTH: u32 = 2;

/// The environment of a call to a library function, such as `strtod` under a constant rounding mode.
pub fn env_of(call: Inst) -> Option<Env> {
    call.fact(names::ENV)
}

/// Gives a call an environment. Nothing may then evaluate or inline the callee as if it had none.
pub fn set_env(call: Inst, env: &Env) {
    call.set_fact(names::ENV, env);
    call.attributes().remove("alwaysinline");
    ["strictfp", "nobuiltin", "noinline"].into_iter().for_each(|name| call.attributes().add(name));
}

/// The name of a callee that is an intrinsic, or that may be the library's function of that name.
pub fn external_name(call: Inst) -> Option<String> {
    let callee = call.callee().filter(|callee| callee.is_declaration())?;
    (callee.library_prototype() != Prototype::Differs).then(|| callee.name())
}

/// What a call of a well-known function shows about its caller, whatever the caller's attributes say.
pub fn implied_env(call: Inst) -> FunctionEnv {
    external_name(call).map_or(FunctionEnv::DEFAULT, |name| library::implied_env(&name))
}

pub fn stated_memory(call: Inst) -> Option<FpMemory> {
    call.fact(names::FP_MEMORY).or_else(|| call.callee()?.fact(names::FP_MEMORY))
}

/// Whether the modes may differ after the call.
pub fn may_change_modes(call: Inst) -> bool {
    may_change_within(call, SEARCH_DEPTH)
}

fn may_change_within(call: Inst, depth: u32) -> bool {
    if carrier::is_carrier(call) || !call.hidden_access().writes() {
        return false;
    }
    if let Some(memory) = stated_memory(call) {
        return memory.env.write;
    }
    let Some(callee) = call.callee() else {
        // Assembly without instructions is how programs hide values from the optimizer.
        return call
            .called_value()
            .and_then(|callee| callee.as_inline_asm())
            .is_none_or(|text| !text.trim().is_empty());
    };
    if function_env::is_stated(callee) {
        return !function_env::of(callee).is_fixed()
            || (callee.is_interposable() && !callee.is_declaration());
    }
    if callee.is_declaration() {
        let name = callee.name();
        // Other code runs within some intrinsics, such as those that suspend a coroutine.
        let is_closed = ["nocallback", "noreturn"].iter().any(|it| callee.attributes().has(it));
        let is_generic = callee.is_intrinsic()
            && is_closed
            && !name.starts_with("llvm.x86.")
            && !name.starts_with("llvm.write_");
        let keeps = is_generic || name == "llvm.x86.sse.stmxcsr" || library::keeps_modes(&name);
        return !keeps || !library::implied_env(&name).is_fixed();
    }
    // An ordinary function promises to keep the modes, but C programs wrap `fesetround` in such functions.
    depth == 0
        || callee.is_interposable()
        || callee.calls().any(|inner| may_change_within(inner, depth - 1))
}

/// The module's definitions, each after those that it calls, cycles apart.
pub fn callees_first(module: Module<'_>) -> Vec<Function<'_>> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut stack: Vec<_> =
        module.definitions().into_iter().rev().map(|function| (function, false)).collect();
    while let Some((function, visited)) = stack.pop() {
        if visited {
            order.push(function);
        } else if seen.insert(function) {
            stack.push((function, true));
            let callees =
                function.calls().filter_map(Inst::callee).filter(|callee| !callee.is_declaration());
            stack.extend(callees.map(|callee| (callee, false)));
        }
    }
    order
}
