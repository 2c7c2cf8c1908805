//! `-fvector-sums`: a loop's floating-point sum takes one fixed order, which `docs/fast-and-exact.md` states.
//!
//! Sums are found before LLVM inlines or unrolls anything. Each becomes calls that *begin* it, *add* a term and
//! *end* it, whose meaning depends on no loop, so no later change to the loop can change the order. After inlining,
//! a sum that is known to be short becomes plain additions. One whose loop has a count becomes a *step* in that loop
//! while clones are chosen, and then runs in blocks that vectorize. Any other counts its terms as they come.

mod advice;
mod blocks;
mod calls;
mod counting;
mod escapes;
mod find;
mod library;
mod mark;
mod settle;
mod steps;

pub use advice::ADVISE;
pub use calls::is_carried;
pub use mark::MARK;
pub use settle::{SETTLE, SHORTEN};
pub use steps::{EXPAND, expand};
