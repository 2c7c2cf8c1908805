//! Fits clones for the tools that take the compiler's output.

mod directives;
pub mod records;
pub mod symbols;

pub use directives::ANNOUNCE;
