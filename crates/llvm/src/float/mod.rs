//! Floating-point constants, flags and operations, and the rest of what the floating-point passes need.

mod build;
mod constant;
mod effects;
mod flow;
mod machine;

pub use effects::HiddenAccess;
pub use flow::BlockFlow;
