//! tailor's LLVM passes. Start reading at `pipeline.rs`.
//!
//! The modules stand on floors, listed here from the top. Each imports only from the floors below.

mod pipeline;

mod opencl;
mod reparse;
mod rust;

mod cloning;

mod libm;
mod options;
mod sums;

mod fp;
mod intake;
mod packs;
mod queries;

mod abi;
mod family;

mod pass;

pub mod arch;

mod ir;

pub use pass::{note, options, place};
pub use reparse::{Parses, provide_parses};

tailor_llvm::export_plugin!(&pipeline::Tailor);
