//! `-fcorrect-libm`: the elementary functions are operations like any other, and become calls of
//! tailor's routines when they are lowered. What a call does to `errno` is a separate step.

mod claim;
pub mod errno;
mod lower;

pub use claim::CLAIM;
pub use lower::{lower, routine_bits};
use tailor_model::fp::elementary::Elementary;
use tailor_model::fp::fold::{Constant, Folded, agreed};
use tailor_model::fp::{Op, Rounding};

use super::operation::{Operation, number};
use super::simplify::is;

/// With no mode, there is a result only if all that the C library has give the same.
pub fn fold(function: Elementary, operands: &[Constant], mode: Option<Rounding>) -> Option<Folded> {
    use Rounding::*;
    let evaluate = |mode| tailor_libm::evaluate(function, operands, mode);
    mode.map_or_else(|| agreed([ToNearest, Upward, Downward, TowardZero].map(evaluate)), evaluate)
}

/// A cheaper operation with the same exact value, which is correctly rounded too.
pub fn cheaper<'m>(power: &Operation<'m>) -> Option<Operation<'m>> {
    let (&[base, exponent], ty) = (&power.operands[..], power.ty) else { return None };
    (power.op == Op::Correct(Elementary::named("pow")?)).then_some(())?;
    if is(exponent, 2.0) {
        Some(power.with(Op::Mul, &[base, base], ty))
    } else if is(exponent, -1.0) {
        Some(power.with(Op::Div, &[number(ty, 1.0)?, base], ty))
    } else {
        let exp2 = Op::Correct(Elementary::named("exp2")?);
        is(base, 2.0).then(|| power.with(exp2, &[exponent], ty))
    }
}
