//! Keeps a function's environment, and the effects that its operations show, true to its body.
//!
//! It must run after every inliner and before anything moves code: an operation that was free to move in its own
//! function may now stand next to a change of mode or a test of the flags.

use tailor_llvm::{Attributes, Function, HiddenAccess, Inst, Module};
use tailor_model::fp::{Env, FunctionEnv, library};

use super::operation::{Emitter, Operation, passes_floats, respell};
use super::{calls, carrier, function_env, widen};
use crate::ir::{Facts, names};
use crate::pass::Context;

pub fn settle<'m>(_: &Context<'_, 'm>, function: Function<'m>) -> bool {
    if !carrier::in_use(function.module()) {
        return false;
    }
    release_callers(function);
    let unmasked = widen::unmask(function);
    let mut env = function_env::of(function);
    for call in function.calls() {
        env = env
            .after_inlining(&function_env::marked(call))
            .after_inlining(&calls::implied_env(call));
        if let Some(claims) =
            carrier::read(call).map(|operation| operation.env).or_else(|| calls::env_of(call))
        {
            env = env.admitting(&claims);
        }
    }
    adopt(function, &env) | unmasked
}

/// Keeps calls between different environments from being inlined until their callee is settled again.
///
/// That happens in LLVM's main inliner, callees first. Profile-guided builds have earlier inliners, after which no
/// plugin gets to run.
pub fn hold_calls(module: Module) {
    for function in module.definitions().into_iter().filter(|_| carrier::in_use(module)) {
        let weakness = |function| FunctionEnv::DEFAULT.after_inlining(&function_env::of(function));
        let may_choose =
            |attributes: Attributes| !attributes.has("noinline") && !attributes.has("alwaysinline");
        for call in function.call_sites().into_iter().filter(|_| may_choose(function.attributes()))
        {
            if weakness(call.function()) != weakness(function) && may_choose(call.attributes()) {
                call.attributes().add("noinline");
                call.add_fact(names::HELD);
            }
        }
    }
}

pub fn release_callers(function: Function) {
    for call in function.call_sites().into_iter().filter(|call| call.has_fact(names::HELD)) {
        call.attributes().remove("noinline");
        call.remove_fact(names::HELD);
    }
}

/// Infers `fixed_fpenv` for a function that calls nothing which may change a mode.
pub fn infer<'m>(_: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let env = function_env::of(function);
    !env.is_fixed()
        && !function.calls().any(calls::may_change_modes)
        && adopt(function, &env.never_changed())
}

/// Gives the function an environment, and everything in it the effects that follow. Returns whether it may differ.
fn adopt(function: Function, env: &FunctionEnv) -> bool {
    let mut changed = function_env::of(function) != *env || *env != FunctionEnv::DEFAULT;
    function_env::set(function, env);
    let mut raises_flags = false;
    for inst in function.insts().collect::<Vec<_>>() {
        if let Some(operation) = carrier::read(inst) {
            inst.set_callee(carrier::declare(function.module(), &operation, env));
            function_env::mark(inst, env);
            raises_flags |= operation.env.strict_except;
            changed = true;
        } else if let Some(operation) = Operation::of_plain(inst) {
            carry(inst, operation, env);
        } else if inst.is_call() && !carrier::is_carrier(inst) {
            // LLVM says of this one that it only writes its argument.
            raises_flags |= inst.intrinsic_name() == Some("llvm.x86.sse.stmxcsr");
            let is_opaque = !inst.callee().is_some_and(Function::is_intrinsic);
            if is_opaque || inst.hidden_access().writes() {
                function_env::mark(inst, env);
            }
            if is_opaque {
                changed |= keep_in_place(inst, env);
            }
        }
    }
    carrier::set_status_anchor(function, raises_flags) | changed
}

/// Makes a plain operation a carrier if it may not stay plain in its function, and says whether it did.
pub fn carry<'m>(inst: Inst<'m>, mut operation: Operation<'m>, env: &FunctionEnv) -> bool {
    if operation.may_be_plain(env) {
        return false;
    }
    operation.env = if operation.rounds() { Env::DEFAULT } else { env.exact_operation() };
    respell(inst, Emitter::before(inst).carrier(&operation));
    true
}

/// LLVM takes a function that only does arithmetic for pure, and would move a call of it across `fesetround`.
fn keep_in_place(call: Inst, env: &FunctionEnv) -> bool {
    let call_env = calls::env_of(call);
    let is_strict = call.attributes().has("strictfp");
    if (*env == FunctionEnv::DEFAULT && !is_strict) || calls::stated_memory(call).is_some() {
        return false;
    }
    let (callee, access) = (call.callee(), call.hidden_access());
    let body = callee.filter(|callee| !callee.is_declaration());
    // A body shows by itself whether it raises flags that count; a library function has to be assumed to.
    let raises =
        body.is_none() && call_env.map_or(env.status_read, |call_env| !call_env.may_delete(env));
    if access.reads() && (access.writes() || !raises) {
        return false;
    }
    let calculates = match body {
        Some(body) => {
            body.insts().any(|inst| Operation::of(inst).is_some() || is_opaque_call(inst))
        }
        None => {
            passes_floats(call)
                && (is_strict
                    || calls::external_name(call).is_some_and(|name| library::keeps_modes(&name)))
        }
    };
    if calculates {
        let needed = if raises { HiddenAccess::ReadWrite } else { HiddenAccess::Read };
        call.allow_hidden_access(needed);
        if let Some(callee) = callee {
            callee.allow_hidden_access(needed);
            callee.attributes().remove("speculatable");
            if body.is_none() {
                // Or else LLVM would restore what it believes of the C library.
                callee.attributes().add("nobuiltin");
            }
        }
    }
    calculates
}

fn is_opaque_call(inst: Inst) -> bool {
    inst.is_call() && !inst.callee().is_some_and(Function::is_intrinsic)
}
