//! Evaluates operations on constants, in a known or an unknown rounding mode.

use rustc_apfloat::ieee::{Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Category, Float, FloatConvert, Round, Status, StatusAnd};

use super::{Format, Op, Predicate, Rounding};

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Float(Format),
    /// An integer of at most 128 bits.
    Int(u32),
}

/// A scalar constant, as its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Constant {
    pub ty: Scalar,
    pub bits: u128,
}

/// The result of an evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Folded {
    pub value: Constant,
    /// Whether running the operation could raise a flag or trap.
    pub raises: bool,
}

/// Runs `$body` with `$float` as the software type of `$format`, or gives `None` for a format that has none.
macro_rules! with_float {
    ($format:expr, $float:ident => $body:expr) => {
        with_float!(@each $format, $float, $body, Half Half, Float Single, Double Double, X87 X87DoubleExtended, Quad Quad)
    };
    (@each $format:expr, $float:ident, $body:expr, $($variant:ident $software:ident),*) => {
        match $format {
            $(Scalar::Float(Format::$variant) => {
                type $float = $software;
                $body
            })*
            _ => None,
        }
    };
}

impl Constant {
    /// `value` in the type `ty`, if it is exact there.
    pub fn exactly(ty: Scalar, value: f64) -> Option<Self> {
        let double = Self { ty: Scalar::Float(Format::Double), bits: value.to_bits().into() };
        evaluate(&Op::Narrow, &[double], ty, Rounding::ToNearest)
            .filter(|folded| !folded.raises)
            .map(|f| f.value)
    }

    /// The value, if a double holds it.
    pub fn as_f64(self) -> Option<f64> {
        let wide =
            evaluate(&Op::Extend, &[self], Scalar::Float(Format::Double), Rounding::ToNearest)?;
        Some(f64::from_bits(wide.value.bits.try_into().ok()?)).filter(|_| !wide.raises)
    }

    pub fn is_normal(self) -> bool {
        with_float!(self.ty, F => Some(F::from_bits(self.bits).is_normal())).unwrap_or(false)
    }

    pub fn is_zero(self) -> bool {
        with_float!(self.ty, F => Some(F::from_bits(self.bits).is_zero())).unwrap_or(false)
    }
}

/// A member of each class of `llvm.is.fpclass`, in the order of its mask's bits.
fn class_members<F: Float>() -> [F; 10] {
    let (normal, subnormal) = (F::smallest_normalized(), F::SMALLEST);
    [
        F::snan(None),
        F::NAN,
        -F::INFINITY,
        -normal,
        -subnormal,
        -F::ZERO,
        F::ZERO,
        subnormal,
        normal,
        F::INFINITY,
    ]
}

fn class_bit<F: Float>(x: F) -> u16 {
    let class =
        |x: F| (x.category(), x.is_signaling(), x.is_denormal(), x.is_negative() && !x.is_nan());
    class_members::<F>()
        .into_iter()
        .position(|member| class(member) == class(x))
        .map_or(0, |index| 1 << index)
}

/// The class test that equals comparing a value with `bound`, if the bound lies between classes.
pub fn class_test(predicate: Predicate, bound: Constant) -> Option<u16> {
    with_float!(bound.ty, F => {
        let bound = F::from_bits(bound.bits);
        let holds = class_members::<F>().map(|member| predicate.holds(member.partial_cmp(&bound)));
        let mask = holds.into_iter().rev().fold(0, |mask, holds| mask << 1 | u16::from(holds));
        (bound.is_zero() || bound.is_infinite()).then_some(mask)
    })
}

/// Evaluates `op`. With no `mode`, there is a result only if every mode gives the same bits: `2 + 2`, but not `2 - 2`.
pub fn fold(
    op: &Op,
    operands: &[Constant],
    result: Scalar,
    mode: Option<Rounding>,
) -> Option<Folded> {
    match mode {
        Some(mode) => evaluate(op, operands, result, mode),
        None => agreed(Rounding::ALL.map(|mode| evaluate(op, operands, result, mode))),
    }
}

/// The result that several modes all give.
pub fn agreed(results: impl IntoIterator<Item = Option<Folded>>) -> Option<Folded> {
    let mut results = results.into_iter();
    let first = results.next()??;
    results.all(|other| other == Some(first)).then_some(first)
}

fn evaluate(op: &Op, operands: &[Constant], result: Scalar, mode: Rounding) -> Option<Folded> {
    let round = match mode {
        Rounding::ToNearest => Round::NearestTiesToEven,
        Rounding::Downward => Round::TowardNegative,
        Rounding::Upward => Round::TowardPositive,
        Rounding::TowardZero => Round::TowardZero,
        Rounding::ToNearestAway => Round::NearestTiesToAway,
    };
    let first = *operands.first()?;
    let (bits, raises) = match (op, first.ty) {
        (Op::FromSigned, Scalar::Int(width)) => {
            let signed = (first.bits << (128 - width)).cast_signed() >> (128 - width);
            with_float!(result, F => Some(outcome(F::from_i128_r(signed, round))))
        }
        (Op::FromUnsigned, _) => {
            with_float!(result, F => Some(outcome(F::from_u128_r(first.bits, round))))
        }
        (Op::Narrow | Op::Extend, from) => with_float!(from, From => with_float!(result, To => {
            Some(outcome::<To>(From::from_bits(first.bits).convert_r(round, &mut false)))
        })),
        (Op::Class(mask), ty) => {
            let bits = with_float!(ty, F => Some(u128::from(class_bit(F::from_bits(first.bits)) & mask != 0)))?;
            return Some(Folded { value: Constant { ty: result, bits }, raises: false });
        }
        (Op::MulAdd, _) => {
            // The target decides whether it is fused, so it folds only where that makes no difference.
            let product = evaluate(&Op::Mul, operands.get(..2)?, result, mode)?;
            let split = evaluate(&Op::Add, &[product.value, *operands.get(2)?], result, mode)?;
            let fused = evaluate(&Op::Fma, operands, result, mode)?;
            (split.value == fused.value)
                .then_some((fused.value.bits, product.raises || split.raises))
        }
        (_, ty) => with_float!(ty, F => {
            let values: Vec<F> = operands.iter().filter(|c| c.ty == ty).map(|c| F::from_bits(c.bits)).collect();
            match result {
                Scalar::Int(width) => to_integer(op, &values, width, round),
                Scalar::Float(_) => to_float(op, &values, round).map(outcome),
            }
        }),
    }?;
    let signaling = |c: &Constant| {
        with_float!(c.ty, F => Some(F::from_bits(c.bits).is_signaling())) == Some(true)
    };
    Some(Folded {
        value: Constant { ty: result, bits },
        raises: raises || operands.iter().any(signaling),
    })
}

fn outcome<F: Float>(result: StatusAnd<F>) -> (u128, bool) {
    // An exact subnormal raises no flag, but traps if underflow is unmasked.
    let raises = result.status != Status::OK || result.value.is_denormal();
    let quiet = if result.value.is_nan() { 1 << (F::PRECISION - 2) } else { 0 };
    (result.value.to_bits() | quiet, raises)
}

fn to_float<F: Float>(op: &Op, operands: &[F], round: Round) -> Option<StatusAnd<F>> {
    let integral = |x: F, round| Status::OK.and(x.round_to_integral(round).value);
    Some(match (op, operands) {
        (Op::Add, &[a, b]) => a.add_r(b, round),
        (Op::Sub, &[a, b]) => a.sub_r(b, round),
        (Op::Mul, &[a, b]) => a.mul_r(b, round),
        (Op::Div, &[a, b]) => a.div_r(b, round),
        (Op::Rem, &[a, b]) => a.c_fmod(b),
        // Processors disagree on whether infinity times zero plus a quiet NaN is invalid.
        (Op::Fma, &[_, _, c]) if c.is_nan() => Status::INVALID_OP.and(c),
        (Op::Fma, &[a, b, c]) => a.mul_add_r(b, c, round),
        (Op::Sqrt, &[x]) => sqrt(x, round)?,
        (Op::Pow, &[x, y]) => Status::OK.and(exact_power(x, y)?),
        (Op::Rint, &[x]) => x.round_to_integral(round),
        (Op::NearbyInt, &[x]) => integral(x, round),
        (Op::Floor, &[x]) => integral(x, Round::TowardNegative),
        (Op::Ceil, &[x]) => integral(x, Round::TowardPositive),
        (Op::Trunc, &[x]) => integral(x, Round::TowardZero),
        (Op::Round, &[x]) => integral(x, Round::NearestTiesToAway),
        (Op::RoundEven, &[x]) => integral(x, Round::NearestTiesToEven),
        (Op::Canonicalize, &[x]) => Status::OK.and(x),
        (Op::MinNum | Op::Minimum, &[a, b]) if a < b || b < a => {
            Status::OK.and(if a < b { a } else { b })
        }
        (Op::MaxNum | Op::Maximum, &[a, b]) if a < b || b < a => {
            Status::OK.and(if a < b { b } else { a })
        }
        _ => return None,
    })
}

/// `x` to the power `y`, if that is a normal number and needs no rounding. The library then sets no `errno` either.
fn exact_power<F: Float>(mut x: F, mut y: F) -> Option<F> {
    let exact = |result: StatusAnd<F>| {
        (result.status == Status::OK && result.value.is_normal()).then_some(result.value)
    };
    let one = F::from_u128(1).value;
    if y.is_zero() || x == one {
        return Some(one);
    }
    (x.is_normal() && y.is_normal()).then_some(())?;
    while !y.is_integer() {
        (x, y) = (exact(sqrt(x, Round::NearestTiesToEven)?)?, exact(y + y)?);
    }
    let count = y.abs().to_u128(32);
    (count.status == Status::OK).then_some(())?;
    let mut power = one;
    for bit in (0..32).rev() {
        power = exact(power * power)?;
        power = if count.value >> bit & 1 == 1 { exact(power * x)? } else { power };
    }
    if y.is_negative() { exact(one / power) } else { Some(power) }
}

fn to_integer<F: Float>(op: &Op, operands: &[F], width: u32, round: Round) -> Option<(u128, bool)> {
    let signed =
        |x: F, round| x.to_i128_r(width as usize, round, &mut false).map(i128::cast_unsigned);
    let result = match (op, operands) {
        (&Op::Compare { predicate, signaling }, &[a, b]) => {
            let ordering = a.partial_cmp(&b);
            return Some((predicate.holds(ordering).into(), signaling && ordering.is_none()));
        }
        (Op::ToUnsigned, &[x]) => x.to_u128_r(width as usize, Round::TowardZero, &mut false),
        (Op::ToSigned, &[x]) => signed(x, Round::TowardZero),
        (Op::LRint | Op::LLRint, &[x]) => signed(x, round),
        (Op::LRound | Op::LLRound, &[x]) => signed(x, Round::NearestTiesToAway),
        _ => return None,
    };
    // What an invalid conversion gives differs by processor.
    let bits = result.value & (u128::MAX >> (128 - width));
    (!result.status.contains(Status::INVALID_OP)).then_some((bits, result.status != Status::OK))
}

/// The correctly rounded square root, for formats of up to 53 bits.
fn sqrt<F: Float>(x: F, round: Round) -> Option<StatusAnd<F>> {
    match x.category() {
        Category::NaN | Category::Zero => return Some(Status::OK.and(x)),
        _ if x.is_negative() => return Some(Status::INVALID_OP.and(F::NAN)),
        Category::Infinity => return Some(Status::OK.and(x)),
        Category::Normal if F::PRECISION > 53 => return None,
        Category::Normal => {}
    }
    // x = radicand * 2^exponent, with an even exponent and a radicand whose root has 60 bits or more.
    let precision = i32::try_from(F::PRECISION).ok()?;
    let unit = x.ilogb() - (precision - 1);
    let significand = x.scalbn(-unit).to_u128(128).value;
    let exponent = (unit - (122 - precision)) & !1;
    let radicand = significand << (unit - exponent);
    let root = radicand.isqrt();
    let sticky = root | u128::from(root * root != radicand);
    // Half cannot hold the integer, so the scaling goes through a format that can.
    let wide = Quad::from_u128(sticky).value.scalbn(exponent / 2);
    let dropped = sticky.ilog2() + 1 - precision.cast_unsigned();
    let kept = wide.scalbn(-exponent / 2 - dropped.cast_signed()).to_u128_r(128, round, &mut false);
    Some(kept.map(|kept| F::from_u128(kept).value.scalbn(exponent / 2 + dropped.cast_signed())))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const DOUBLE: Scalar = Scalar::Float(Format::Double);

    fn doubles(op: &Op, operands: &[f64], mode: Option<Rounding>) -> Option<(u64, bool)> {
        let operands: Vec<_> =
            operands.iter().map(|x| Constant { ty: DOUBLE, bits: x.to_bits().into() }).collect();
        fold(op, &operands, DOUBLE, mode)
            .map(|folded| (u64::try_from(folded.value.bits).unwrap(), folded.raises))
    }

    #[test]
    fn an_unknown_mode_folds_only_what_all_modes_agree_on() {
        assert_eq!(doubles(&Op::Add, &[2.0, 2.0], None), Some((4f64.to_bits(), false)));
        assert_eq!(doubles(&Op::Sqrt, &[2.25], None), Some((1.5f64.to_bits(), false)));
        assert_eq!(doubles(&Op::Div, &[1.0, 0.0], None), Some((f64::INFINITY.to_bits(), true)));
        assert_eq!(doubles(&Op::Sub, &[2.0, 2.0], None), None);
        assert_eq!(doubles(&Op::Div, &[1.0, 3.0], None), None);
    }

    #[test]
    fn a_power_folds_only_if_it_is_exact() {
        for (x, y, power) in [(2.0, 10.0, 1024f64), (4.0, -1.5, 0.125), (-3.0, 3.0, -27.0)] {
            assert_eq!(doubles(&Op::Pow, &[x, y], None), Some((power.to_bits(), false)));
        }
        for operands in [[2.0, 0.5], [3.0, -1.0], [10.0, 23.0], [2.0, 1024.0], [-4.0, 0.5]] {
            assert_eq!(doubles(&Op::Pow, &operands, Some(Rounding::Upward)), None, "{operands:?}");
        }
    }

    #[test]
    fn a_known_mode_rounds_its_way() {
        assert_eq!(
            doubles(&Op::Sub, &[2.0, 2.0], Some(Rounding::Downward)),
            Some(((-0f64).to_bits(), false))
        );
        assert_eq!(
            doubles(&Op::Sqrt, &[3.0], Some(Rounding::Upward)),
            Some((0x3ffb_b67a_e858_4cab, true))
        );
        assert_eq!(
            doubles(&Op::Sqrt, &[3.0], Some(Rounding::Downward)),
            Some((0x3ffb_b67a_e858_4caa, true))
        );
    }

    #[test]
    fn comparisons_with_zero_and_infinity_are_class_tests() {
        let test = |name, bound| {
            class_test(
                Predicate::from_name(name).unwrap(),
                Constant::exactly(DOUBLE, bound).unwrap(),
            )
        };
        assert_eq!(test("uno", 0.0), Some(0x3));
        assert_eq!(test("olt", 0.0), Some(0x1c));
        assert_eq!(test("ueq", f64::INFINITY), Some(0x203));
        assert_eq!(test("olt", 1.0), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn square_roots_match_the_processor(x in prop::num::f64::POSITIVE | prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL) {
            prop_assert_eq!(doubles(&Op::Sqrt, &[x], Some(Rounding::ToNearest)).unwrap().0, x.sqrt().to_bits());
        }
    }
}
