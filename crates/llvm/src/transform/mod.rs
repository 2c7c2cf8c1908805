//! LLVM's utilities for changing more than one instruction.

mod cloning;
mod likeness;
mod linker;
mod local;
mod outlining;
mod signature;

pub use linker::Scratch;
