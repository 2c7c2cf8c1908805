//! Typed readers and writers of what the IR says: tailor's own names, and those of LLVM's that more
//! than one pass needs.

mod access;
mod edit;
pub mod float;
mod function;
pub mod hints;
pub mod settings;
pub mod target;
pub mod weights;

pub use access::{Attached, Facts, Named, Symbols};
pub use edit::{add_detour, add_variable, copy_loop, declare_quiet, set_apart};
pub use function::{
    is_cloned, is_dispatcher, is_emitted, is_freestanding, is_marked, is_opencl, is_raised,
    readable, structors, users_of,
};
pub use tailor_model::ir::names;
