//! Fits clones for the tools that take the compiler's output.

pub mod anchors;
pub mod coff;
mod directives;
pub mod records;
pub mod symbols;

pub use anchors::add_all as anchor_records;
pub use directives::ANNOUNCE;
