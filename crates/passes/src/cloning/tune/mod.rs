//! Reshapes loops so that vectors pay on every CPU of a level.

mod errno;
mod masked_stores;
pub mod remainder;

pub use errno::ERRNO;
pub use masked_stores::MASKED_STORES;
