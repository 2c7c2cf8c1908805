//! Floating-point environments.

/// The flags that this part of tailor reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {}

impl Options {
    /// Reads one argument, and says whether it was one of these flags.
    pub fn accept(&mut self, _argument: &str) -> Result<bool, String> {
        Ok(false)
    }
}
