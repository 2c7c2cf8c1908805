//! Answers from LLVM's analyses.

mod flow;
mod function;
mod library;
mod loops;
mod values;

pub use flow::BlockFlow;
pub use function::Analysis;
pub use library::Prototype;
pub use loops::{Loop, Recurrence};
pub use values::mixed_accesses;
