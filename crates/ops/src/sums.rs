//! tailor's passes leave the order of the functions under `tailor_ops::sums` as it is written here.

use core::array::from_fn;
use core::ops::Add;

use crate::sealed::Sealed;

/// `f32` or `f64`.
pub trait Float: Copy + Sealed {
    #[doc(hidden)]
    fn __sum(terms: &[Self]) -> Self;
    #[doc(hidden)]
    fn __dot(left: &[Self], right: &[Self]) -> Self;
}

/// The sum in the order of tailor's `-fvector-sums`, which depends on the type and the count alone.
///
/// There are 32 lanes for `f32` and 16 for `f64`. Fewer terms than that are added one by one. Otherwise:
///
/// 1. For as long as there is a term for every lane, term `i` goes to lane `i` modulo the number of lanes.
/// 2. The upper half of the lanes is added to the lower half, twice.
/// 3. For as long as there is a term for each of the lanes that are left, they take the next terms.
/// 4. The lanes are halved until one is left, to which the remaining terms are added one by one.
///
/// As with [`Iterator::sum`], the sum of nothing is `-0.0`.
///
/// ```
/// assert_eq!(tailor_ops::sum(&[0.5_f64; 1000]), 500.0);
/// ```
#[inline]
#[must_use]
pub fn sum<T: Float>(terms: &[T]) -> T {
    T::__sum(terms)
}

/// The [`sum`] of the products, each of which is rounded first.
///
/// ```
/// assert_eq!(tailor_ops::dot(&[1.0_f32, 2.0], &[3.0, 4.0]), 11.0);
/// ```
///
/// # Panics
///
/// If the lengths differ.
#[inline]
#[must_use]
#[track_caller]
pub fn dot<T: Float>(left: &[T], right: &[T]) -> T {
    assert_eq!(left.len(), right.len(), "a dot product needs slices of one length");
    T::__dot(left, right)
}

/// Adds the upper half to the lower, until so many lanes are left.
#[inline(always)]
fn fold<T: Copy + Add<Output = T>, const ALL: usize, const LEFT: usize>(
    mut lanes: [T; ALL],
) -> [T; LEFT] {
    let mut half = ALL / 2;
    while half >= LEFT {
        for lane in 0..half {
            lanes[lane] = lanes[lane] + lanes[lane + half];
        }
        half /= 2;
    }
    from_fn(|lane| lanes[lane])
}

/// Gives each lane a term for as long as there are enough, and returns what is left of the slices.
#[inline(always)]
fn fill<'a, T: Copy + Add<Output = T>, const LANES: usize>(
    lanes: &mut [T; LANES],
    [mut left, mut right]: [&'a [T]; 2],
    term: impl Fn(T, T) -> T,
) -> [&'a [T]; 2] {
    for (left, right) in left.chunks_exact(LANES).zip(right.chunks_exact(LANES)) {
        for lane in 0..LANES {
            lanes[lane] = lanes[lane] + term(left[lane], right[lane]);
        }
    }
    let taken = left.len() / LANES * LANES;
    (left, right) = (&left[taken..], &right[taken..]);
    [left, right]
}

#[inline(always)]
fn in_order<T: Copy + Add<Output = T>, const LANES: usize, const GROUP: usize>(
    nothing: T,
    mut rest: [&[T]; 2],
    term: impl Fn(T, T) -> T + Copy,
) -> T {
    let mut total = [nothing];
    if rest[0].len() >= LANES {
        let mut lanes = [nothing; LANES];
        rest = fill(&mut lanes, rest, term);
        let mut group = fold::<T, LANES, GROUP>(lanes);
        rest = fill(&mut group, rest, term);
        total = fold(group);
    }
    fill(&mut total, rest, term);
    total[0]
}

macro_rules! float {
    ($float:ident, $lanes:literal, $group:literal) => {
        mod $float {
            use core::primitive::$float as Number;

            #[inline(never)]
            pub fn sum(terms: &[Number]) -> Number {
                super::in_order::<_, $lanes, $group>(-0.0, [terms; 2], |term, _| term)
            }

            #[inline(never)]
            pub fn dot(left: &[Number], right: &[Number]) -> Number {
                super::in_order::<_, $lanes, $group>(-0.0, [left, &right[..left.len()]], |a, b| {
                    a * b
                })
            }
        }

        impl Float for core::primitive::$float {
            #[inline]
            fn __sum(terms: &[Self]) -> Self {
                self::$float::sum(terms)
            }

            #[inline]
            fn __dot(left: &[Self], right: &[Self]) -> Self {
                self::$float::dot(left, right)
            }
        }
    };
}

float!(f32, 32, 8);
float!(f64, 16, 4);
