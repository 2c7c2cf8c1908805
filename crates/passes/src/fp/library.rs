//! Calls of the C library that have an environment.

use tailor_llvm::{Builder, Function, Inst, Linkage};
use tailor_model::fp::library::{self, Kind};
use tailor_model::fp::{Env, Op, Predicate};

use super::calls;
use super::operation::{Emitter, Operation};
use crate::ir::float::flags_of;

/// The front end takes a function for the library's until the program defines it, which may be after the call.
fn is_programs(callee: Function) -> bool {
    !callee.is_declaration() && callee.linkage() == Linkage::LLVMExternalLinkage
}

/// Whether an instruction in a library call's region calls a function whose body came from a header.
pub fn is_in_header(inst: Inst) -> bool {
    inst.callee().is_some_and(|callee| !callee.is_declaration() && !is_programs(callee))
}

/// Whether it calls anything of the library's that may round and then return.
pub fn is_called(inst: Inst) -> bool {
    inst.callee().is_some_and(|callee| {
        !callee.is_llvms()
            && !is_programs(callee)
            && !callee.attributes().has("noreturn")
            && inst.metadata("nosanitize").is_none()
            && library::kind(&callee.name(), true) != Some(Kind::ExactMath)
    })
}

/// Precompiled files of earlier releases call a stand-in, whose name holds the library's symbol.
pub fn stand_in(inst: Inst, symbol: &str, env: &Env) {
    let (module, stand_in) = (inst.function().module(), inst.callee().expect("a direct call"));
    let declare = || module.add_function(symbol, stand_in.signature());
    inst.set_operand(inst.operand_count() - 1, module.function(symbol).unwrap_or_else(declare));
    call(inst, env);
}

/// Makes the call run in an environment, or replaces it by the operation that it computes.
pub fn call(call: Inst, env: &Env) {
    // A cancelled thread unwinds out of `printf`, and has no more use for its mode.
    let call = call.without_unwinding();
    call.attributes().add("nounwind");
    let operands = call.arguments();
    // A program may declare the name with another type, and some ABIs pass `long double` in memory.
    let fits = |op: &Op| {
        let result = if matches!(op, Op::LRint | Op::LLRint) {
            call.ty().int_bits().is_some()
        } else {
            operands.iter().all(|operand| operand.ty() == call.ty())
        };
        result
            && operands.len() == if *op == Op::Fma { 3 } else { 1 }
            && operands[0].ty().is_float()
    };
    let op = call.callee().and_then(|callee| library::operation(&callee.name())).filter(fits);
    let Some(op) = op else {
        return calls::set_env(call, env);
    };
    let emitter = Emitter::before(call);
    let operation =
        Operation { flags: flags_of(call), ..Operation::new(op, *env, &operands, call.ty()) };
    call.replace_uses_with(emitter.carrier(&operation));
    if operation.op != Op::Sqrt {
        return call.erase();
    }
    // Clang calls `sqrt` only where it is to set `errno`, so the call stays for a negative operand.
    let less = Op::Compare { predicate: Predicate::LESS, signaling: false };
    let quiet = Env { strict_except: false, strict_snan: false, ..*env };
    let truth = emitter.module.int(1);
    let is_negative =
        emitter.carrier(&Operation::new(less, quiet, &[operands[0], call.ty().zero()], truth));
    let head = call.block();
    let (failing, rest) =
        (call.split_block(), call.next().expect("a call ends no block").split_block());
    head.terminator().expect("a block ends").erase();
    Builder::at_end(head).located_at(call).branch(is_negative.into(), failing, rest);
    call.attributes().add("cold");
}
