//! The code that serves without tailor, against LLVM's software floating point and the documented order.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rustc_apfloat::ieee::{Double, Quad, Single};
use rustc_apfloat::{Float, FloatConvert, Round};
use tailor_ops::{Directed, dot, sum};

const MODES: [Round; 2] = [Round::TowardPositive, Round::TowardNegative];

macro_rules! tests {
    ($float:ident, $bits:ty, $soft:ty, $lanes:literal) => {
        mod $float {
            use super::*;
            type Number = core::primitive::$float;

            /// Any bits, the ends of the range, and numbers of few digits, whose results are often exact.
            fn number() -> impl Strategy<Value = Number> {
                let ends = [0.0, 1.0, Number::MIN_POSITIVE, Number::MAX, Number::INFINITY];
                let near = |(end, step): (Number, i8)| {
                    Number::from_bits(end.to_bits().wrapping_add_signed(step.into()))
                };
                let magnitude = prop_oneof![
                    any::<$bits>().prop_map(Number::from_bits),
                    (prop::sample::select(ends.to_vec()), -2..3_i8).prop_map(near),
                    (0..40_u8, -60..60).prop_map(|(n, e)| Number::from(n) * Number::powi(2.0, e)),
                    (0.5 as Number)..2.0,
                ];
                (magnitude, any::<bool>()).prop_map(|(x, flips)| if flips { -x } else { x })
            }

            fn soft(x: Number) -> $soft {
                <$soft>::from_bits(x.to_bits().into())
            }

            #[track_caller]
            fn check(found: [Number; 2], exact: impl Fn(Round) -> rustc_apfloat::StatusAnd<$soft>) {
                for (found, mode) in found.into_iter().zip(MODES) {
                    let expected = exact(mode).value;
                    let is_same = soft(found).to_bits() == expected.to_bits();
                    assert!(is_same || (found.is_nan() && expected.is_nan()), "{mode:?}: {found:e} for {expected}");
                }
            }

            fn in_order(terms: &[Number]) -> Number {
                let (mut lanes, mut taken) = (vec![-0.0; $lanes], 0);
                while terms.len() >= $lanes && lanes.len() > 1 {
                    let size = lanes.len();
                    while [$lanes, $lanes / 4].contains(&size) && taken + size <= terms.len() {
                        (0..size).for_each(|lane| lanes[lane] += terms[taken + lane]);
                        taken += size;
                    }
                    lanes = (0..size / 2).map(|lane| lanes[lane] + lanes[lane + size / 2]).collect();
                }
                terms[taken..].iter().fold(lanes[0], |total, term| total + term)
            }

            proptest! {
                #![proptest_config(ProptestConfig { cases: 30_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

                #[test]
                fn each_operation_rounds_as_ieee_754_says(a in number(), b in number(), c in number()) {
                    check([a.add_up(b), a.add_down(b)], |mode| soft(a).add_r(soft(b), mode));
                    check([a.sub_up(b), a.sub_down(b)], |mode| soft(a).sub_r(soft(b), mode));
                    check([a.mul_up(b), a.mul_down(b)], |mode| soft(a).mul_r(soft(b), mode));
                    check([a.div_up(b), a.div_down(b)], |mode| soft(a).div_r(soft(b), mode));
                    for c in [c, -(a * b)] {
                        let exact = |mode| soft(a).mul_add_r(soft(b), soft(c), mode);
                        check([a.mul_add_up(b, c), a.mul_add_down(b, c)], exact);
                    }
                }

                #[test]
                fn the_roots_are_the_neighbours_of_the_exact_one(a in number()) {
                    let (low, high) = (a.sqrt_down(), a.sqrt_up());
                    let wide = |x| FloatConvert::<Quad>::convert(soft(x), &mut false).value;
                    let square = |x| (wide(x) * wide(x)).value;
                    if a.sqrt().is_nan() {
                        prop_assert!(low.is_nan() && high.is_nan());
                    } else if square(a.sqrt()) == wide(a) {
                        prop_assert_eq!([low, high].map(Number::to_bits), [a.sqrt().to_bits(); 2]);
                    } else {
                        prop_assert!(square(low) < wide(a) && wide(a) < square(high));
                        prop_assert_eq!(low.to_bits() + 1, high.to_bits());
                    }
                }
            }

            #[test]
            fn sums_take_the_documented_order_for_every_count() {
                let term = |n: u16| Number::from(n).sin() * Number::from(1_u16 << (n % 13));
                let (left, right): (Vec<_>, Vec<_>) = (0..300).map(|n| (term(n), term(n + 7))).unzip();
                let products: Vec<_> = left.iter().zip(&right).map(|(a, b)| a * b).collect();
                for count in 0..=300 {
                    let found = [sum(&left[..count]), dot(&left[..count], &right[..count])];
                    let expected = [in_order(&left[..count]), in_order(&products[..count])];
                    assert_eq!(found.map(Number::to_bits), expected.map(Number::to_bits), "{count}");
                }
            }
        }
    };
}

tests!(f32, u32, Single, 32);
tests!(f64, u64, Double, 16);

#[test]
#[should_panic = "slices of one length"]
fn a_dot_product_refuses_two_lengths() {
    _ = dot(&[1.0], &[1.0, 2.0]);
}
