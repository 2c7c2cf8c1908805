//! Gives a shift by the width or more one result.
//!
//! C leaves that undefined, but scalar instructions use the count's low bits, and programs rely on
//! it, as in `words[i / 32] & 1u << i`. The vector instructions of x86 and Arm give zero.

use tailor_llvm::{Builder, Function, Inst, Opcode, Value};
use tailor_model::arch::Isa;

use crate::arch::Machine;

/// `may_be_vectorized` says that a vectorizer is yet to run. The back end drops the mask from a
/// scalar shift, and where the count is known to be small.
pub fn mask_counts(machine: &Machine, function: Function, may_be_vectorized: bool) {
    if machine.arch.isa == Isa::RiscV64 {
        return;
    }
    let is_shift = |inst: &Inst| {
        matches!(inst.opcode(), Opcode::LLVMShl | Opcode::LLVMLShr | Opcode::LLVMAShr)
            && !inst.operand(1).is_constant()
            && (may_be_vectorized || inst.ty().is_vector())
    };
    for shift in function.insts().filter(is_shift).collect::<Vec<_>>() {
        let Some(bits @ (32 | 64)) = shift.ty().scalar().int_bits() else { continue };
        let (builder, count) = (Builder::before(shift), shift.operand(1));
        let low_bits = |count| {
            builder.binary(Opcode::LLVMAnd, count, Value::ty(count).of_bits((bits - 1).into()))
        };
        match same_in_all_lanes(count).zip(count.ty().fixed_lanes()) {
            // One count for all lanes has a faster instruction, so it must still show.
            Some((one, lanes)) => shift.set_operand(1, builder.broadcast(low_bits(one), lanes)),
            None => shift.set_operand(1, low_bits(count)),
        }
    }
}

fn same_in_all_lanes(vector: Value<'_>) -> Option<Value<'_>> {
    let shuffle = vector.as_inst()?;
    shuffle.picked_lanes()?.iter().all(|&lane| lane == 0).then_some(())?;
    let insert =
        shuffle.operand(0).as_inst().filter(|at| at.opcode() == Opcode::LLVMInsertElement)?;
    (insert.operand(2).as_u64() == Some(0)).then(|| insert.operand(1))
}
