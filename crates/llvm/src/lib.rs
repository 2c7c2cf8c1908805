//! Handles to LLVM's IR and analyses, for code that runs inside a pass plugin.
//!
//! Every handle is a `Copy` pointer that lives as long as its module, `'m`. As in LLVM itself,
//! and in every Rust binding of it, a handle must not be used after the thing it names has been
//! erased. No raw pointer leaves this crate, and it knows none of tailor's policy.
//!
//! The modules follow LLVM's own folders. `bridge/X.cpp` is the C++ half of `src/X.rs`, and is
//! compiled against declarations that are generated from the Rust.
//!
//! It stands on `llvm-sys` rather than `inkwell`, whose typed values panic on the tokens,
//! metadata and target types that arbitrary input holds.

// Nearly every function here is one foreign call. The safety argument is the same for all:
// a handle holds a live, non-null pointer of the kind that its type names, and text is passed
// with its length and outlives the call. Blocks that rely on more than that say so.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

mod analysis;
pub mod ffi;
mod ir;
pub mod pass;
pub mod target;
mod transform;

pub use analysis::{Analysis, BlockFlow, Loop, Prototype, Recurrence, mixed_accesses};
pub use ir::{
    Attribute, Attributes, Block, Builder, CallingConvention, Function, Global, HiddenAccess, Inst,
    IntPredicate, Linkage, Metadata, Module, Opcode, Ordering, ProfileSummary, RealPredicate,
    Severity, Slot, TailKind, Type, TypeKind, Value, is_intrinsic,
};
pub use target::TargetTables;
pub use transform::{Imported, Mention, Reference, Scratch};
