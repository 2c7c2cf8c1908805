//! Deletes, folds and simplifies carriers, one operation at a time.

use tailor_llvm::{Function, Inst, Opcode, Value};
use tailor_model::fp::fold::{Constant, class_test, fold};
use tailor_model::fp::{FastMath, FunctionEnv, Op, Predicate, Rounding, library};

use super::operation::{Emitter, Operation, constant, negated, number, replace, scalar};
use super::{calls, carrier, correct, function_env, is_optimizable, settle};
use crate::pass::Context;

pub fn run<'m>(_: &Context<'_, 'm>, function: Function<'m>) -> bool {
    if !is_optimizable(function) {
        return false;
    }
    let env = function_env::of(function);
    let mut changed = env != FunctionEnv::DEFAULT && carry_new_operations(function, &env);
    for call in function.calls().collect::<Vec<_>>() {
        changed |= fold_power(call).is_some() || correct::errno::drop_if_idle(call);
    }
    loop {
        let carriers: Vec<Inst> =
            function.insts().filter(|&inst| carrier::is_carrier(inst)).collect();
        let mut progress =
            carriers.iter().fold(false, |progress, &inst| simplify(inst, &env) | progress);
        // Backwards, so that a whole dead chain goes in one sweep.
        for (inst, operation) in carrier::all(function).into_iter().rev() {
            if !inst.is_used() && operation.env.may_delete(&env) {
                inst.erase();
                progress = true;
            }
        }
        if !progress {
            return changed;
        }
        changed = true;
    }
}

/// A call of `pow` with an environment is one that LLVM may not fold.
fn fold_power(call: Inst) -> Option<()> {
    let env = calls::env_of(call).filter(|_| call.opcode() == Opcode::LLVMCall)?;
    calls::external_name(call).filter(|name| library::is_power(name))?;
    let (value, raises) =
        folded(&Operation::new(Op::Pow, env, &call.arguments(), call.ty()), None)?;
    (!raises).then(|| call.replace_with(value))
}

/// Makes carriers of the plain operations that LLVM has made up where none may be.
fn carry_new_operations(function: Function, env: &FunctionEnv) -> bool {
    let mut changed = false;
    for inst in function.insts().collect::<Vec<_>>() {
        let Some(mut operation) = Operation::of_plain(inst) else { continue };
        // It makes comparisons out of tests on bits, though unlike those they can raise invalid.
        if let Op::Compare { predicate, .. } = operation.op
            && let Some(mask) =
                constant(operation.operands[1]).and_then(|bound| class_test(predicate, bound))
        {
            operation = operation.with(Op::Class(mask), &operation.operands[..1], operation.ty);
        }
        changed |= settle::carry(inst, operation, env);
    }
    changed
}

/// The mode that an operation rounds in, if it or its function says.
pub fn known_mode(operation: &Operation, function: &FunctionEnv) -> Option<Rounding> {
    // C code runs in other modes without saying so, and so the default alone proves nothing.
    operation
        .env
        .effective_rounding()
        .or(function.rounding.known().filter(|&mode| mode != Rounding::ToNearest))
}

fn simplify(inst: Inst, function: &FunctionEnv) -> bool {
    let Some(operation) = carrier::read(inst) else { return false };
    let mode = known_mode(&operation, function);
    if let Some((value, raises)) = folded(&operation, mode) {
        let was_used = inst.is_used();
        inst.replace_uses_with(value);
        if !raises {
            inst.erase();
        }
        return was_used || !raises;
    }
    if !inst.is_used() {
        return false;
    }
    let emitter = Emitter::before(inst);
    if let Some(value) = identity(&emitter, &operation, mode) {
        // The operation itself stays for as long as its exceptions count.
        inst.replace_uses_with(value);
        return true;
    }
    let is_plain = !operation.sealed && operation.may_be_plain(function);
    let Some(cheaper) =
        cheaper(&emitter, &operation, mode).or_else(|| is_plain.then_some(operation))
    else {
        return false;
    };
    replace(inst, emitter.simplest(&cheaper));
    true
}

/// The value of an operation on constants, and whether it raises an exception.
pub fn folded<'m>(operation: &Operation<'m>, mode: Option<Rounding>) -> Option<(Value<'m>, bool)> {
    let result = scalar(operation.ty)?;
    let evaluate = |operands: Option<Vec<Constant>>| match operation.op {
        Op::Correct(function) => correct::fold(function, &operands?, mode),
        _ => fold(&operation.op, &operands?, result, mode),
    };
    let Some(lanes) = operation.ty.fixed_lanes() else {
        let folded =
            evaluate(operation.operands.iter().map(|&operand| constant(operand)).collect())?;
        return Some((operation.ty.of_bits(folded.value.bits), folded.raises));
    };
    let lane = |lane| {
        evaluate(
            operation
                .operands
                .iter()
                .map(|operand| constant(operand.constant_lane(lane)?))
                .collect(),
        )
    };
    let lanes: Vec<_> = (0..lanes).map(lane).collect::<Option<_>>()?;
    let values: Vec<_> =
        lanes.iter().map(|folded| operation.ty.scalar().of_bits(folded.value.bits)).collect();
    Some((Value::constant_vector(&values), lanes.iter().any(|folded| folded.raises)))
}

pub fn is(value: Value, wanted: f64) -> bool {
    value
        .as_bits()
        .is_some_and(|bits| number(value.ty(), wanted).and_then(Value::as_bits) == Some(bits))
}

/// A value that the operation always has.
fn identity<'m>(
    emitter: &Emitter<'m>,
    operation: &Operation<'m>,
    mode: Option<Rounding>,
) -> Option<Value<'m>> {
    let has = |flags| operation.flags.contains(flags);
    let nsz = has(FastMath::NSZ);
    let unquieted = operation.env.may_skip_canonicalization() || has(FastMath::NNAN);
    // Zeros of opposite signs sum to -0 when rounding downward, and to +0 otherwise.
    let cancelled =
        mode.map(|mode| if mode == Rounding::Downward { -0.0 } else { 0.0 }).or(nsz.then_some(0.0));
    // Whether adding `sign * zero` leaves every number as it is.
    let is_neutral = |zero: Value, sign: f64| {
        constant(zero).is_some_and(Constant::is_zero)
            && (nsz || cancelled.is_some_and(|sum: f64| is(zero, -sum * sign)))
    };
    let (left, right) = match *operation.operands {
        [only] => return unary_identity(operation, only).filter(|_| unquieted),
        [left, right] if left.is_constant() && matches!(operation.op, Op::Add | Op::Mul) => {
            (right, left)
        }
        [left, right] => (left, right),
        _ => return None,
    };
    match operation.op {
        Op::Add if unquieted && is_neutral(right, 1.0) => Some(left),
        Op::Sub if unquieted && is_neutral(right, -1.0) => Some(left),
        Op::Sub if unquieted && is_neutral(left, 1.0) => Some(emitter.negate(right)),
        Op::Mul | Op::Div if unquieted && is(right, 1.0) => Some(left),
        Op::Mul | Op::Div if unquieted && is(right, -1.0) => Some(emitter.negate(left)),
        // An infinite operand would make these a NaN, which `nnan` rules out too.
        Op::Mul if nsz && has(FastMath::NNAN) && constant(right).is_some_and(Constant::is_zero) => {
            Some(operation.ty.zero())
        }
        Op::Sub if has(FastMath::NNAN) && left == right => number(operation.ty, cancelled?),
        Op::Compare { predicate, .. } if left == right => {
            let equal = predicate.holds(Some(std::cmp::Ordering::Equal));
            (has(FastMath::NNAN) || equal == predicate.holds(None))
                .then(|| operation.ty.of_bits(equal.into()))
        }
        Op::Compare { predicate: predicate @ (Predicate(0) | Predicate(15)), .. } => {
            Some(operation.ty.of_bits(predicate.holds(None).into()))
        }
        _ => None,
    }
}

fn unary_identity<'m>(operation: &Operation<'m>, operand: Value<'m>) -> Option<Value<'m>> {
    let inner = Operation::of(operand.as_inst()?)?;
    let round_trip = operation.op == Op::Narrow
        && inner.op == Op::Extend
        && inner.operands[0].ty() == operation.ty;
    (round_trip && inner.env.may_skip_canonicalization()).then(|| inner.operands[0])
}

/// An operation with the same value and exceptions that costs less.
fn cheaper<'m>(
    emitter: &Emitter<'m>,
    operation: &Operation<'m>,
    mode: Option<Rounding>,
) -> Option<Operation<'m>> {
    let same = |op, operands: &[Value<'m>]| Some(operation.with(op, operands, operation.ty));
    match (&operation.op, &*operation.operands) {
        (Op::Correct(_), _) => correct::cheaper(operation),
        (Op::NearbyInt, operands) => same(Op::round_to_integer(mode?), operands),
        (Op::Rint, operands) if !operation.env.strict_except => {
            same(Op::round_to_integer(mode?), operands)
        }
        (Op::Div, &[left, right]) if right.is_constant() => {
            let (reciprocal, raises) = folded(
                &operation.with(Op::Div, &[number(operation.ty, 1.0)?, right], operation.ty),
                None,
            )?;
            (!raises && constant(reciprocal)?.is_normal())
                .then(|| same(Op::Mul, &[left, reciprocal]))?
        }
        (Op::Add | Op::Mul, &[left, right]) if left.is_constant() && !right.is_constant() => {
            same(operation.op.clone(), &[right, left])
        }
        (Op::Add, &[left, right]) if negated(right).is_some() => {
            same(Op::Sub, &[left, emitter.negate(right)])
        }
        (Op::Sub, &[left, right]) if negated(right).is_some() => {
            same(Op::Add, &[left, emitter.negate(right)])
        }
        (Op::Mul | Op::Div, &[left, right]) => {
            same(operation.op.clone(), &[negated(left)?, negated(right)?])
        }
        _ => None,
    }
}
