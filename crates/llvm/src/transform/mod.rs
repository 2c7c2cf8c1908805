//! LLVM's utilities for changing more than one instruction.

mod cloning;
mod counterparts;
mod likeness;
mod linker;
mod local;
mod outlining;
mod signature;

pub use counterparts::{Mention, Reference};
pub use linker::{Imported, Scratch};
