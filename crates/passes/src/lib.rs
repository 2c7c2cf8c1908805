//! tailor's LLVM passes. Start reading at `pipeline.rs`.

mod annotations;
mod cloning;
mod context;
mod contraction;
mod control;
mod default_target;
mod fp;
pub mod machine;
mod packs;
mod pipeline;
mod queries;

pub use cloning::default_targets;
pub use cloning::reparse::{Parse, provide_parses};
pub use context::options;

tailor_llvm::export_plugin!(&pipeline::Tailor);
