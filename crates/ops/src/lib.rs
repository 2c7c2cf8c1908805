#![doc = include_str!("../README.md")]
#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "std")]
extern crate std;

mod cpu;
mod directed;
mod exact;
mod sums;

pub use directed::Directed;
pub use sums::{Float, dot, sum};

#[doc(hidden)]
pub use cpu::query as __query;

mod sealed {
    pub trait Sealed {}
    impl Sealed for f32 {}
    impl Sealed for f64 {}
}
