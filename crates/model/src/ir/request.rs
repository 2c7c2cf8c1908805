//! What the front end asks of the passes by calling a function that does not exist. Clang cannot
//! put metadata on an expression, but it can call a function of any name.

use super::Spelled;
use crate::fp::Rounding;

/// A floating-point environment for a library call or a region, as `ROUNDING.EXCEPTIONS.SUBJECT`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// The constant mode, if there is one.
    pub rounding: Option<Rounding>,
    /// `ignore`, `maytrap` or `strict`, as for constrained intrinsics.
    pub exceptions: String,
    /// One of the kinds of region below, or the library function that the call stands in for.
    pub subject: String,
}

impl Request {
    /// Each operation up to the next marker has the environment. Under a constant mode, none is contracted.
    pub const BEGIN: &str = ".begin";
    /// The same, and the source asks for the contractions.
    pub const CONTRACTED: &str = ".contracted";
    /// The same as the first, and what is called there is the library's.
    pub const LIBRARY: &str = ".library";
}

impl Spelled for Request {
    fn read(text: &str) -> Result<Self, String> {
        let [rounding, exceptions, subject] = text.splitn(3, '.').collect::<Vec<_>>()[..] else {
            return Err(format!("'{text}' is no request"));
        };
        let rounding = Rounding::from_name(rounding);
        Ok(Self { rounding, exceptions: exceptions.to_owned(), subject: subject.to_owned() })
    }

    fn spell(&self) -> String {
        let rounding = self.rounding.map_or("dynamic", Rounding::name);
        format!("{rounding}.{}.{}", self.exceptions, self.subject)
    }
}

/// What the intrinsic that follows needs of the target, as `REQUIREMENT@DESCRIPTION`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Need {
    /// In clang's notation for builtins.
    pub requirement: String,
    /// What is called, and where.
    pub description: String,
}

impl Spelled for Need {
    fn read(text: &str) -> Result<Self, String> {
        let (requirement, description) = text.split_once('@').ok_or("a need has no description")?;
        Ok(Self { requirement: requirement.to_owned(), description: description.to_owned() })
    }

    fn spell(&self) -> String {
        format!("{}@{}", self.requirement, self.description)
    }
}
