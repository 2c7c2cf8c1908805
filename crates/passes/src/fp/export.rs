//! Turns carriers into annotated instructions, which the printer shows in `fpenv` syntax.
//! LLVM does not understand the annotations, so no pass may run after this one.

use tailor_llvm::{Function, Inst};
use tailor_model::fp::{Env, FunctionEnv, Op};
use tailor_model::ir::text::{Access, FpMemory};

use super::operation::{Emitter, Operation, respell};
use super::{calls, carrier, function_env, widen};
use crate::ir::{Attached, Facts, names};
use crate::pass::Context;

pub fn run(cx: &Context) {
    if !carrier::in_use(cx.module) {
        return;
    }
    for function in cx.module.definitions() {
        widen::unmask(function);
        name_memory_effects(function);
        carrier::set_status_anchor(function, false);
        let function_env = function_env::of(function);
        for inst in function.insts().collect::<Vec<_>>() {
            if let Some(operation) = carrier::read(inst).filter(|it| !it.is_correct()) {
                let plain = Emitter::before(inst).plain(&operation);
                respell(inst, plain);
                annotate(plain, &operation);
            } else if let Some(mut operation) = Operation::of_plain(inst) {
                // It may have had any environment that allowed a plain instruction, so it must claim nothing new.
                if !operation.rounds() || operation.env.contradiction(&function_env).is_some() {
                    operation.env = function_env.exact_operation();
                    annotate(inst, &operation);
                }
            } else if inst.is_call() {
                function_env::mark(inst, &FunctionEnv::DEFAULT);
            }
        }
    }
    carrier::retire(cx.module);
}

fn annotate<'m>(inst: Inst<'m>, operation: &Operation<'m>) {
    let module = inst.function().module();
    if operation.env != Env::DEFAULT && !matches!(operation.op, Op::Class(_)) {
        let words = [names::ENV_NODE.text, &operation.env.to_string()]
            .map(|text| module.metadata_text(text));
        inst.attach(names::ENV_NODE, module.metadata_node(&words));
    }
    if matches!(operation.op, Op::Compare { signaling: true, .. }) {
        inst.attach(names::SIGNALING, module.metadata_node(&[]));
    }
}

/// Says which part of an inferred access to inaccessible memory is really to the modes and the flags.
fn name_memory_effects(function: Function) {
    if !function.attributes().has("memory")
        || function.has_fact(names::FP_MEMORY)
        || carrier::all(function).is_empty()
    {
        return;
    }
    let hidden = function.hidden_access();
    let all = Access { read: hidden.reads(), write: hidden.writes() };
    let others_touch_it =
        function.calls().any(|call| !carrier::is_carrier(call) && call.hidden_access().reads());
    let others_write =
        function.calls().any(|call| !carrier::is_carrier(call) && call.hidden_access().writes());
    let inaccessible = if others_touch_it || others_write { all } else { Access::default() };
    if all != Access::default() {
        let env =
            Access { write: all.write && function.calls().any(calls::may_change_modes), ..all };
        let memory =
            FpMemory { env, status: Access { read: inaccessible.read, ..all }, inaccessible };
        function.set_fact(names::FP_MEMORY, &memory);
    }
}
