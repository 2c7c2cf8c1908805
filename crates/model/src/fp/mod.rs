//! Floating-point environments: what they say, what they allow, and how they are written.

pub mod elementary;
pub(crate) mod env;
pub mod exact;
mod flags;
pub mod fold;
pub mod grouping;
pub mod library;
mod op;
pub mod placement;
mod rules;
pub mod written;

pub use env::{Denormal, Denormals, Env, ExceptMode, Fixed, FunctionEnv, Rounding};
pub use flags::{FastMath, FlagEdit};
pub use op::{Format, Op, Overloads, Predicate};
pub use rules::Effects;

/// The flags that this part of tailor reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Every operation quiets a signaling NaN.
    pub signaling_nans: bool,
    /// The elementary functions are correctly rounded.
    pub correct_libm: bool,
    /// Sums in loops take an order that vectorizes.
    pub vector_sums: bool,
    /// Do not warn of `<fenv.h>` calls that the file's flags and pragmas leave undefined.
    pub allow_undeclared_access: bool,
    /// Do not warn of library code that a constant rounding mode does not reach.
    pub allow_unreached_code: bool,
}

impl Options {
    /// Those of the flags that change results which are on.
    pub fn flags_on(&self) -> impl Iterator<Item = &'static str> + use<> {
        let flags = [(self.vector_sums, "-fvector-sums"), (self.correct_libm, "-fcorrect-libm")];
        flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag))
    }

    /// Reads one argument, and says whether it was one of these flags.
    pub fn accept(&mut self, argument: &str) -> Result<bool, String> {
        match argument {
            "-fsignaling-nans" => self.signaling_nans = true,
            "-fno-signaling-nans" => self.signaling_nans = false,
            "-fcorrect-libm" => self.correct_libm = true,
            "-fno-correct-libm" => self.correct_libm = false,
            "-fvector-sums" => self.vector_sums = true,
            "-fno-vector-sums" => self.vector_sums = false,
            "-Wfenv-access" => self.allow_undeclared_access = false,
            "-Wno-fenv-access" => self.allow_undeclared_access = true,
            "-Wfenv-round" => self.allow_unreached_code = false,
            "-Wno-fenv-round" => self.allow_unreached_code = true,
            _ => return Ok(false),
        }
        Ok(true)
    }
}
