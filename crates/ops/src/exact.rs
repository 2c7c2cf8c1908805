//! Directed rounding in integers. The CPU's own arithmetic serves only where its result is exact.

use core::ops::{Add, Div, Mul, Neg};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

pub trait Format:
    Copy + Add<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    const ONE: Self;
    const NAN: Self;
    /// The stored bits of the significand.
    const FRACTION: u32;
    /// The exponent of the least subnormal.
    const LEAST: i32;
    const INFINITY: u64;
    const SIGN: u64;
    fn bits(self) -> u64;
    fn of_bits(bits: u64) -> Self;
}

macro_rules! format {
    ($float:ty, $bits:ty) => {
        #[allow(clippy::cast_possible_truncation, clippy::cast_possible_wrap, reason = "all fit")]
        impl Format for $float {
            const ONE: Self = 1.0;
            const NAN: Self = <$float>::NAN;
            const FRACTION: u32 = <$float>::MANTISSA_DIGITS - 1;
            const LEAST: i32 = <$float>::MIN_EXP - <$float>::MANTISSA_DIGITS as i32;
            const INFINITY: u64 = <$float>::INFINITY.to_bits() as u64;
            const SIGN: u64 = 1 << (<$bits>::BITS - 1);

            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            fn of_bits(bits: u64) -> Self {
                Self::from_bits(bits as $bits)
            }
        }
    };
}

format!(f32, u32);
format!(f64, u64);

fn is_negative<F: Format>(x: F) -> bool {
    x.bits() & F::SIGN != 0
}

fn is_finite<F: Format>(x: F) -> bool {
    x.bits() & !F::SIGN < F::INFINITY
}

fn is_zero<F: Format>(x: F) -> bool {
    x.bits() & !F::SIGN == 0
}

/// ± `digits` · 2^`exponent`, which is not zero. Where digits were lost, the last one is set. That
/// rounds as the exact number does, as long as it lies below the last digit of the result.
#[derive(Clone, Copy)]
struct Number {
    is_negative: bool,
    digits: u128,
    exponent: i32,
}

#[allow(clippy::cast_possible_truncation, clippy::cast_possible_wrap, reason = "counts of bits")]
impl Number {
    fn of<F: Format>(x: F) -> Option<Self> {
        let magnitude = x.bits() & !F::SIGN;
        let raised = (magnitude >> F::FRACTION).saturating_sub(1);
        let digits = (magnitude - (raised << F::FRACTION)).into();
        let exponent = F::LEAST + raised as i32;
        (is_finite(x) && !is_zero(x)).then_some(Self {
            is_negative: is_negative(x),
            digits,
            exponent,
        })
    }

    fn length(self) -> i32 {
        (u128::BITS - self.digits.leading_zeros()) as i32
    }

    /// The digits over a power of two, and whether any were lost.
    fn over(self, exponent: i32) -> (u128, bool) {
        let distance = exponent.abs_diff(self.exponent);
        if exponent <= self.exponent {
            return (self.digits << distance, false);
        }
        (self.digits.checked_shr(distance).unwrap_or(0), self.digits.trailing_zeros() < distance)
    }

    fn with_exponent(self, exponent: i32) -> Self {
        let (digits, is_inexact) = self.over(exponent);
        Self { digits: digits | u128::from(is_inexact), exponent, ..self }
    }

    fn with_length(self, length: i32) -> Self {
        self.with_exponent(self.exponent + self.length() - length)
    }

    fn times(self, other: Self) -> Self {
        Self {
            is_negative: self.is_negative != other.is_negative,
            digits: self.digits * other.digits,
            exponent: self.exponent + other.exponent,
        }
    }

    /// Neither has over 106 digits. So the lesser loses any only if it is too small to cancel more than one.
    fn plus(self, other: Self) -> Option<Self> {
        let exponent = self.with_length(126).exponent.max(other.with_length(126).exponent);
        let [a, b] = [self, other].map(|it| it.with_exponent(exponent));
        let digits = match a.is_negative == b.is_negative {
            true => a.digits + b.digits,
            false => a.digits.abs_diff(b.digits),
        };
        (digits != 0).then_some(Self { digits, ..if a.digits > b.digits { a } else { b } })
    }

    fn round<F: Format>(self, direction: Direction) -> F {
        let exponent = (self.exponent + self.length() - 1 - F::FRACTION as i32).max(F::LEAST);
        let (digits, is_inexact) = self.over(exponent);
        let goes_outward = self.is_negative == (direction == Direction::Down);
        // The leading digit of a normal number adds one to the exponent's field.
        let inward = (u128::from(exponent.abs_diff(F::LEAST)) << F::FRACTION) + digits;
        let most = F::INFINITY - u64::from(!goes_outward);
        let magnitude = (inward + u128::from(is_inexact && goes_outward)).min(most.into());
        F::of_bits(magnitude as u64 | if self.is_negative { F::SIGN } else { 0 })
    }
}

/// The sum of two numbers that cancel.
fn zero<F: Format>(direction: Direction) -> F {
    F::of_bits(if direction == Direction::Down { F::SIGN } else { 0 })
}

pub fn add<F: Format>(a: F, b: F, direction: Direction) -> F {
    mul_add(a, F::ONE, b, direction)
}

pub fn sub<F: Format>(a: F, b: F, direction: Direction) -> F {
    add(a, -b, direction)
}

pub fn mul<F: Format>(a: F, b: F, direction: Direction) -> F {
    Number::of(a).zip(Number::of(b)).map_or(a * b, |(a, b)| a.times(b).round(direction))
}

pub fn mul_add<F: Format>(a: F, b: F, c: F, direction: Direction) -> F {
    let Some(product) = Number::of(a).zip(Number::of(b)).map(|(a, b)| a.times(b)) else {
        let cancels = is_zero(a * b) && is_zero(c) && is_negative(a * b) != is_negative(c);
        return if cancels { zero(direction) } else { a * b + c };
    };
    match Number::of(c) {
        Some(c) => product.plus(c).map_or(zero(direction), |sum| sum.round(direction)),
        None if is_zero(c) => product.round(direction),
        None => c + c,
    }
}

pub fn div<F: Format>(a: F, b: F, direction: Direction) -> F {
    let Some((x, y)) = Number::of(a).zip(Number::of(b)) else { return a / b };
    let (x, y) = (x.with_length(128), y.with_length(64));
    let digits = (x.digits / y.digits) | u128::from(x.digits % y.digits != 0);
    let is_negative = x.is_negative != y.is_negative;
    Number { is_negative, digits, exponent: x.exponent - y.exponent }.round(direction)
}

pub fn sqrt<F: Format>(a: F, direction: Direction) -> F {
    if is_negative(a) && !is_zero(a) {
        return F::NAN;
    }
    let Some(x) = Number::of(a) else { return a + a };
    let x = x.with_exponent(x.with_length(126).exponent & !1);
    let root = x.digits.isqrt();
    let digits = root | u128::from(root * root != x.digits);
    Number { digits, exponent: x.exponent / 2, ..x }.round(direction)
}
