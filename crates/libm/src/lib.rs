//! Correctly rounded elementary functions: bitcode for the objects that call them, and the same
//! code compiled for this host, by which constants are folded.
//!
//! The scalar functions are CORE-MATH's. The vector routines in `c/vector` call those for the lanes
//! whose rounding they cannot decide.

use tailor_model::fp::elementary::Elementary;
use tailor_model::fp::fold::{Constant, Folded, Scalar};
use tailor_model::fp::{Format, Rounding};

const BITCODE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bitcode.rs"));

/// How the symbol of each scalar function starts.
pub const SCALAR_PREFIX: &str = "cr_";

/// The symbol of a vector routine in its bitcode.
pub const VECTOR_SYMBOL: &str = "tailor_lanes";

/// How the functions start that `machine` defines, and that the scalar functions call.
pub const MACHINE_PREFIX: &str = "tailor_machine_";

/// The one of those that says whether the caller may read the status flags.
pub const KEEPS_FLAGS: &str = "tailor_machine_keeps_flags";

fn bitcode(name: &str) -> Option<&'static [u8]> {
    BITCODE.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

/// A function for one lane, or for one of `Elementary::lanes`.
pub fn routine(function: Elementary, format: Format, lanes: u32) -> Option<&'static [u8]> {
    let name = function.symbol(format);
    bitcode(&if lanes == 1 { name } else { format!("{name}_{lanes}") })
}

/// What the scalar functions need of `x86-64`, `x86-64-fused`, `aarch64` or `riscv64`.
pub fn machine(name: &str) -> Option<&'static [u8]> {
    bitcode(name)
}

/// How the functions of [`mingw`] start.
pub const MINGW_PREFIX: &str = "tailor_mingw_";

/// `fma` and `round` in both types, in the place of MinGW's.
pub fn mingw() -> &'static [u8] {
    bitcode("mingw").unwrap_or_default()
}

#[allow(unsafe_code, reason = "this is the one call of C")]
unsafe extern "C" {
    fn tailor_evaluate(index: usize, mode: u8, operands: &[u64; 2], raises: &mut bool) -> u64;
}

/// The result in a mode that the C library has.
pub fn evaluate(function: Elementary, operands: &[Constant], mode: Rounding) -> Option<Folded> {
    let ty = operands.first()?.ty;
    let column = [Format::Float, Format::Double].iter().position(|&it| ty == Scalar::Float(it))?;
    let row = Elementary::ALL.iter().position(|&known| known == function)?;
    let bits = [operands.first()?, operands.last()?].map(|operand| operand.bits.try_into());
    let (bits, mut raises) = ([bits[0].ok()?, bits[1].ok()?], false);
    (mode != Rounding::ToNearestAway).then_some(())?;
    #[allow(unsafe_code, reason = "this is the one call of C")]
    // SAFETY: the C table has these rows and columns, and the four modes that remain.
    let bits = unsafe { tailor_evaluate(2 * row + column, mode.flt_rounds(), &bits, &mut raises) };
    Some(Folded { value: Constant { ty, bits: bits.into() }, raises })
}
