//! LLVM crashes on `minimum` and `maximum` of formats wider than double, or calls functions that few C libraries have.

use tailor_llvm::{Inst, Module, Value};
use tailor_model::fp::Op;

use super::is_wide;
use crate::fp::operation::{Emitter, Operation, replace};

/// Makes carriers of them, which `expand` turns into comparisons.
pub fn carry_wide(module: Module) {
    for function in module.functions() {
        let op = match function.intrinsic_name() {
            Some("llvm.minimum" | "llvm.vector.reduce.fminimum") => Op::Minimum,
            Some("llvm.maximum" | "llvm.vector.reduce.fmaximum") => Op::Maximum,
            _ => continue,
        };
        for call in function.call_sites() {
            if let Some(result) = carried(call, &op) {
                replace(call, result);
            }
        }
    }
}

fn carried<'m>(call: Inst<'m>, op: &Op) -> Option<Value<'m>> {
    let operation = Operation::of_plain(call).filter(is_wide)?;
    let emitter = Emitter::before(call);
    let operands = match operation.operands[..] {
        [vector] => {
            let lanes = 0..vector.ty().fixed_lanes()?;
            lanes.map(|lane| emitter.builder.get_lane(vector, lane)).collect()
        }
        _ => operation.operands.clone(),
    };
    let pick = |a, b| emitter.carrier(&operation.with(op.clone(), &[a, b], operation.ty)).into();
    operands.into_iter().reduce(pick)
}
