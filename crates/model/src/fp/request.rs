//! What the front end asks of the passes. Clang cannot put an environment on IR, but it can call a function of any
//! name, so a request travels as the name of a function that does not exist.

use std::fmt;

use super::Rounding;

/// A request, as `tailor.fp.ROUNDING.EXCEPTIONS.SUBJECT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The constant mode, if there is one.
    pub rounding: Option<Rounding>,
    /// `ignore`, `maytrap` or `strict`, as for constrained intrinsics.
    pub exceptions: String,
    /// The library function to call in that environment, or [`Self::BEGIN`].
    pub subject: String,
}

impl Request {
    pub const PREFIX: &str = "tailor.fp.";
    /// The subject that gives the environment to each operation up to the next call of [`Self::END`].
    pub const BEGIN: &str = ".begin";
    pub const END: &str = "tailor.fp.end";
    /// The attribute of a function with precise regions. Its value has the command line's fast-math bits.
    pub const PRECISE: &str = "tailor-fp-precise";
    /// The attribute of a SIMD intrinsic or a `<cmath>` overload, whose operations belong to its caller.
    pub const WRAPPER: &str = "tailor-fp-wrapper";

    pub fn parse(name: &str) -> Option<Self> {
        let mut parts = name.strip_prefix(Self::PREFIX)?.splitn(3, '.');
        let rounding = Rounding::from_name(parts.next()?);
        Some(Self {
            rounding,
            exceptions: parts.next()?.to_owned(),
            subject: parts.next()?.to_owned(),
        })
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rounding = self.rounding.map_or("dynamic", Rounding::name);
        write!(f, "{}{rounding}.{}.{}", Self::PREFIX, self.exceptions, self.subject)
    }
}
