//! Reshapes loops so that vectors pay on every CPU of a level.

mod masked_stores;
pub mod remainder;
mod roots;

pub use masked_stores::MASKED_STORES;
pub use roots::ROOTS;
