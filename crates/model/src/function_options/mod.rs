//! The target and optimization options that attributes and pragmas give a function.

pub mod optimization;
mod origin;
pub mod pragma;
pub mod requirement;
pub mod target;
pub mod vectors;

pub use origin::Origin;

use crate::items;

/// A list of options from the source, sorted into what applies and what the user must be told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// For clang's own `target` attribute.
    pub target: Vec<String>,
    /// For the passes, which read them as [`optimization::Settings`].
    pub settings: Vec<String>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// Splits `no-name` into `name` and false.
fn polarity(option: &str) -> (&str, bool) {
    option.strip_prefix("no-").map_or((option, true), |name| (name, false))
}

/// Like [`crate::suggestion`], and keeps the `no-` of what was typed.
fn nearest<'a>(option: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let (name, is_on) = polarity(option);
    let hint = crate::suggestion(name, names);
    if is_on { hint } else { hint.replacen('\'', "'no-", 1) }
}
