//! Cancels the negations that mirroring leaves between operations.

use tailor_llvm::{Inst, Opcode, Value};
use tailor_model::fp::{Op, Predicate};

use super::super::carrier;
use super::super::operation::{Emitter, Operation, negated, replace};

/// What it costs to negate an operand of `user`, in no unit.
pub fn cost<'m>(value: Value<'m>, user: Inst<'m>) -> u8 {
    let is_negation_here = |other: Value<'m>| {
        negated(other).is_some()
            && other.is_used()
            && other.as_inst().is_some_and(|inst| inst.block() == user.block())
    };
    match value.as_inst() {
        _ if value.is_constant() || negated(value).is_some() => 0,
        Some(operand) if operand.block() == user.block() => {
            let users = value.users();
            // Two-address code needs a copy of a value that lives on.
            if users.iter().copied().any(is_negation_here) {
                1
            } else {
                3 + u8::from(users.len() > 1)
            }
        }
        _ => 2,
    }
}

/// Takes the negations off the operands of a carrier or a select, where that keeps its value in every mode.
pub fn cancel(inst: Inst) {
    match carrier::read(inst) {
        Some(operation) => in_arithmetic(inst, operation),
        None => in_extremum(inst),
    };
}

fn in_arithmetic<'m>(inst: Inst<'m>, mut operation: Operation<'m>) -> Option<()> {
    let [mut left, mut right] = operation.operands[..] else { return None };
    let emitter = Emitter::before(inst);
    if matches!(operation.op, Op::Add | Op::Mul) && negated(right).is_none() {
        (left, right) = (right, left);
    }
    let positive = negated(right)?;
    // A factor that many products share is negated once for all of them.
    let takes_sign = || cost(left, inst) <= 2 || left.users().len() > right.users().len();
    match operation.op {
        Op::Add => operation.op = Op::Sub,
        Op::Sub => operation.op = Op::Add,
        Op::Mul | Op::Div if takes_sign() => left = emitter.negate(left),
        _ => return None,
    }
    inst.set_callee(carrier::declare(emitter.module, &operation, &emitter.function_env));
    inst.set_operand(0, left);
    inst.set_operand(1, positive);
    Some(())
}

/// The lesser of two negations is the negation of the greater.
fn in_extremum(select: Inst) -> Option<()> {
    (select.opcode() == Opcode::LLVMSelect).then_some(())?;
    let test = select.operand(0).as_inst().filter(|test| test.users().len() == 1)?;
    let predicate = Predicate(test.float_predicate()?).swapped();
    let [yes, no] = [negated(select.operand(1))?, negated(select.operand(2))?];
    let [left, right] = [negated(test.operand(0))?, negated(test.operand(1))?];
    let builder = Emitter::before(select).builder;
    let chosen = builder.select(builder.compare_floats(predicate.0, left, right), yes, no);
    replace(select, builder.negate(chosen));
    test.erase();
    Some(())
}
