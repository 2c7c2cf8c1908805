//! Finds the operations that give the same bits in every mode, such as `i / 1024.0`.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Function, Inst, Opcode, Value};
use tailor_model::fp::Op;
use tailor_model::fp::exact::Digits;

use super::super::operation::{Operation, constant};
use crate::ir::float::format;
use crate::ir::{Attached, names};

pub fn mark(inst: Inst) {
    inst.attach(names::ANY_MODE, inst.function().module().metadata_node(&[]));
}

pub fn is_marked(inst: Inst) -> bool {
    inst.attachment(names::ANY_MODE).is_some()
}

pub fn find(function: Function<'_>) -> HashSet<Inst<'_>> {
    let mut known = Known(HashMap::new());
    let mut exact = HashSet::new();
    // An operand from a later block is simply not known.
    for inst in function.insts() {
        let Some(format) = format(inst.ty()) else { continue };
        let operation = Operation::of(inst);
        let digits = match &operation {
            Some(operation) => known.result(inst, operation).filter(|digits| digits.fits(format)),
            None => known.rearranged(inst),
        };
        if let Some(digits) = digits {
            known.0.insert(inst.into(), digits);
            exact.extend(operation.map(|_| inst));
        }
    }
    exact
}

struct Known<'m>(HashMap<Value<'m>, Digits>);

impl<'m> Known<'m> {
    fn of(&self, value: Value<'m>) -> Option<Digits> {
        match constant(value) {
            Some(number) => Digits::constant(number.as_f64()?),
            None => self.0.get(&value).copied(),
        }
    }

    /// The result if it were computed without rounding.
    fn result(&self, inst: Inst<'m>, operation: &Operation<'m>) -> Option<Digits> {
        let operand = |index: usize| self.of(operation.operands[index]);
        let from = operation.operands.first()?.ty();
        let bits = from.scalar().int_bits();
        let is_non_negative = inst.opcode() == Opcode::LLVMUIToFP;
        match operation.op {
            Op::FromSigned if is_non_negative => Some(Digits::integer(bits? - 1, false)),
            Op::FromSigned => Some(Digits::integer(bits?, true)),
            Op::FromUnsigned => Some(Digits::integer(bits?, false)),
            Op::Extend => operand(0).or_else(|| Digits::any(format(from)?)),
            Op::Narrow => operand(0),
            Op::Mul => Some(operand(0)?.product(operand(1)?)),
            Op::Add => operand(0)?.sum(operand(1)?),
            Op::Sub => operand(0)?.sum(operand(1)?.negated()),
            Op::Fma | Op::MulAdd => {
                let product = operand(0)?.product(operand(1)?);
                product.fits(format(from)?).then(|| product.sum(operand(2)?))?
            }
            _ => None,
        }
    }

    /// The result of an instruction that only chooses among values, or changes their sign.
    fn rearranged(&self, inst: Inst<'m>) -> Option<Digits> {
        let among = |indices: [usize; 2]| {
            let operands = indices.map(|index| inst.operand(index)).into_iter();
            let each: Option<Vec<_>> = operands
                .filter(|operand| !operand.is_undefined())
                .map(|operand| self.of(operand))
                .collect();
            each?.into_iter().reduce(Digits::either)
        };
        match inst.opcode() {
            Opcode::LLVMFNeg => self.of(inst.operand(0)).map(Digits::negated),
            Opcode::LLVMSelect => among([1, 2]),
            Opcode::LLVMExtractElement => self.of(inst.operand(0)),
            Opcode::LLVMShuffleVector | Opcode::LLVMInsertElement => among([0, 1]),
            _ if inst.intrinsic_name() == Some("llvm.fabs") => {
                self.of(inst.operand(0)).map(Digits::absolute)
            }
            _ => None,
        }
    }
}
