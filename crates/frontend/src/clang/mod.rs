//! Handles to clang's files, functions and types. Each lives as long as its file.

// Nearly every function here is one foreign call, on a handle that C++ has given for this file.
#![allow(clippy::undocumented_unsafe_blocks)]

mod body;
mod file;
mod function;
mod lists;
mod macros;
mod types;

pub use body::{Use, UseKind};
pub use file::{Complaint, File, Place, VersionUse};
pub use function::{Function, Quality, TargetAttribute};
pub use lists::{Word, WordKind, Words};
pub use types::{Type, TypeKind};
