//! LLVM's utilities for changing more than one instruction.

mod cloning;
mod linker;
mod local;
mod signature;

pub use linker::Scratch;
