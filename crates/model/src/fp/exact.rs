//! Proves that an operation is exact, and so gives the same bits in every rounding mode.

use super::Format;

/// What is known of a value if it is finite. Infinities and NaNs pass through arithmetic alike in every mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digits {
    /// It is a multiple of two to this power.
    grid: i32,
    /// Its magnitude is less than two to this power.
    top: i32,
    /// It has at most this many significant bits.
    count: i32,
    /// It is an odd multiple of the grid, and so not zero.
    is_odd: bool,
    /// Whether its sign bit may be clear, and whether it may be set.
    signs: [bool; 2],
}

/// The exponent of a format's least subnormal number, and one more than that of its greatest number.
fn exponents(format: Format) -> Option<(i32, i32)> {
    Some(match format {
        Format::Half => (-24, 16),
        Format::Float => (-149, 128),
        Format::Double => (-1074, 1024),
        Format::BFloat | Format::X87 | Format::Quad | Format::DoubleDouble => return None,
    })
}

impl Digits {
    const ANY_SIGN: [bool; 2] = [true, true];

    /// Any integer of a width, read as signed or not.
    pub fn integer(bits: u32, is_signed: bool) -> Self {
        let top = bits.cast_signed();
        let count = (top - i32::from(is_signed)).max(1);
        Self { grid: 0, top, count, is_odd: false, signs: [true, is_signed] }
    }

    /// Any number of a format.
    pub fn any(format: Format) -> Option<Self> {
        let (grid, top) = exponents(format)?;
        let count = format.precision().cast_signed();
        Some(Self { grid, top, count, is_odd: false, signs: Self::ANY_SIGN })
    }

    pub fn constant(value: f64) -> Option<Self> {
        let signs = [value.is_sign_positive(), value.is_sign_negative()];
        if value == 0.0 {
            return Some(Self { grid: 0, top: 0, count: 1, is_odd: false, signs });
        }
        let significand = value.to_bits() & ((1 << 52) - 1) | 1 << 52;
        let top = i32::try_from(value.to_bits() >> 52 & 0x7ff).ok()? - 1022;
        let count = 53 - significand.trailing_zeros().cast_signed();
        value.is_normal().then_some(Self { grid: top - count, top, count, is_odd: true, signs })
    }

    pub fn negated(self) -> Self {
        Self { signs: [self.signs[1], self.signs[0]], ..self }
    }

    pub fn absolute(self) -> Self {
        Self { signs: [true, false], ..self }
    }

    /// What holds of a value that is one of the two.
    pub fn either(self, other: Self) -> Self {
        Self {
            grid: self.grid.min(other.grid),
            top: self.top.max(other.top),
            count: self.count.max(other.count),
            is_odd: self.is_odd && other.is_odd && self.grid == other.grid,
            signs: [0, 1].map(|sign| self.signs[sign] || other.signs[sign]),
        }
    }

    pub fn product(self, other: Self) -> Self {
        let ([plus, minus], [other_plus, other_minus]) = (self.signs, other.signs);
        Self {
            grid: self.grid + other.grid,
            top: self.top + other.top,
            // A power of two adds no bit.
            count: self.count + other.count - i32::from(self.count.min(other.count) == 1),
            is_odd: self.is_odd && other.is_odd,
            signs: [
                (plus && other_plus) || (minus && other_minus),
                (plus && other_minus) || (minus && other_plus),
            ],
        }
    }

    /// Nothing if the terms may cancel: their sum is then -0 when rounding downward, and +0 otherwise.
    pub fn sum(self, other: Self) -> Option<Self> {
        let Self { grid, top, signs, .. } = self.either(other);
        let is_odd =
            (self.is_odd && self.grid < other.grid) || (other.is_odd && other.grid < self.grid);
        (is_odd || signs != Self::ANY_SIGN).then_some(Self {
            grid,
            top: top + 1,
            count: top + 1 - grid,
            is_odd,
            signs,
        })
    }

    /// Whether a format holds every such value, as a normal number or zero.
    pub fn fits(self, format: Format) -> bool {
        let precision = format.precision().cast_signed();
        exponents(format).is_some_and(|(least, top)| {
            self.count <= precision && self.grid >= least + precision - 1 && self.top <= top
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fp::Op;
    use crate::fp::fold::{Constant, Scalar, fold};

    fn number(value: f64) -> Digits {
        Digits::constant(value).unwrap()
    }

    #[test]
    fn the_usual_grid_points_are_exact() {
        let (int, index) = (Digits::integer(32, true), Digits::integer(31, false));
        let float = Digits::any(Format::Float).unwrap();
        let table = [
            (Some(int.product(number(1.0 / 1024.0))), true),
            (Some(int.product(number(0.1))), false),
            (Some(float.product(float)), true),
            (float.absolute().sum(float.absolute()), false),
            (int.sum(number(0.5)), true),
            (int.sum(number(1.0)), false),
            (index.sum(number(1.0)), true),
            (Digits::any(Format::Double).map(|any| any.product(number(2.0))), false),
        ];
        for (row, (digits, is_exact)) in table.into_iter().enumerate() {
            assert_eq!(digits.is_some_and(|digits| digits.fits(Format::Double)), is_exact, "{row}");
        }
    }

    #[test]
    fn what_fits_folds_alike_in_every_mode() {
        let ty = Scalar::Float(Format::Half);
        let factors = [0.0, -0.0, 1.0, -1.0, 0.5, -0.75, 3.0, 21.0, 4096.0, 1.0 / 8192.0];
        let mut proofs = 0;
        for (bits, is_signed) in [(1, false), (3, true), (6, false), (7, true)] {
            let first = if is_signed { -(1 << (bits - 1)) } else { 0 };
            let int = Digits::integer(bits, is_signed);
            for factor in factors {
                let claims = [
                    (Op::Mul, Some(int.product(number(factor)))),
                    (Op::Add, int.sum(number(factor))),
                ];
                for (op, _) in claims
                    .iter()
                    .filter(|row| row.1.is_some_and(|digits| digits.fits(Format::Half)))
                {
                    proofs += 1;
                    for value in first..first + (1 << bits) {
                        let operands =
                            [f64::from(value), factor].map(|x| Constant::exactly(ty, x).unwrap());
                        let folded = fold(op, &operands, ty, None);
                        assert!(
                            folded.is_some_and(|folded| !folded.raises),
                            "{value} {op} {factor}"
                        );
                    }
                }
            }
        }
        assert!(proofs > 40, "{proofs}");
    }
}
