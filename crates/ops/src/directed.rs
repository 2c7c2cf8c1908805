//! Each method calls a function that is never inlined. tailor's passes know those by their paths, such as
//! `tailor_ops::directed::f64::add_up`, and replace each call. So a path must keep its meaning for good.

use crate::exact::{self, Direction};
use crate::sealed::Sealed;

macro_rules! directed {
    ($($(#[$doc:meta])* $name:ident($($operand:ident),*) = $operation:ident $direction:ident;)*) => {
        /// Arithmetic that rounds toward +∞ (`_up`) or −∞ (`_down`), as IEEE 754 defines it.
        ///
        /// The CPU's rounding mode is as usual for all other code. As elsewhere in Rust, the sign and the
        /// payload of a NaN are not specified.
        ///
        /// ```
        /// use tailor_ops::Directed;
        ///
        /// assert_eq!(1.0_f32.add_down(1e-30), 1.0);
        /// assert_eq!(1.0_f32.add_up(1e-30), 1.0 + f32::EPSILON);
        /// assert!(2.0_f64.sqrt_down() < 2.0_f64.sqrt_up());
        /// assert_eq!(f64::MAX.mul_down(2.0), f64::MAX);
        /// ```
        pub trait Directed: Copy + Sealed {
            $($(#[$doc])* #[must_use] fn $name(self $(, $operand: Self)*) -> Self;)*
        }

        directed!(@for f32 $($name($($operand),*) $operation $direction)*);
        directed!(@for f64 $($name($($operand),*) $operation $direction)*);
    };
    (@for $float:ident $($name:ident($($operand:ident),*) $operation:ident $direction:ident)*) => {
        mod $float {
            use super::{Direction, exact};
            use core::primitive::$float as Number;

            $(#[inline(never)]
            pub extern "C" fn $name(first: Number $(, $operand: Number)*) -> Number {
                exact::$operation(first, $($operand,)* Direction::$direction)
            })*
        }

        impl Directed for core::primitive::$float {
            $(#[inline(always)]
            fn $name(self $(, $operand: Self)*) -> Self {
                self::$float::$name(self $(, $operand)*)
            })*
        }
    };
}

directed! {
    /// `self + other`, rounded up.
    add_up(other) = add Up;
    /// `self + other`, rounded down.
    add_down(other) = add Down;
    /// `self - other`, rounded up.
    sub_up(other) = sub Up;
    /// `self - other`, rounded down.
    sub_down(other) = sub Down;
    /// `self * other`, rounded up.
    mul_up(other) = mul Up;
    /// `self * other`, rounded down.
    mul_down(other) = mul Down;
    /// `self / other`, rounded up.
    div_up(other) = div Up;
    /// `self / other`, rounded down.
    div_down(other) = div Down;
    /// The square root, rounded up.
    sqrt_up() = sqrt Up;
    /// The square root, rounded down.
    sqrt_down() = sqrt Down;
    /// `self * factor + addend`, rounded up once.
    mul_add_up(factor, addend) = mul_add Up;
    /// `self * factor + addend`, rounded down once.
    mul_add_down(factor, addend) = mul_add Down;
}
