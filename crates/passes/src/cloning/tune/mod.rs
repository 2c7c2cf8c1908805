//! Reshapes loops so that vectors pay on every CPU of a level.

mod accumulators;
mod errno;
mod masked_stores;
mod narrow_vectors;
mod remainder;

pub use accumulators::UNPACK;
pub use errno::ERRNO;
pub use masked_stores::MASKED_STORES;
use tailor_llvm::Function;

use crate::arch::Machine;
use crate::pass::Context;

/// Readies a copy that is only priced, once it has its target.
pub fn trial<'m>(cx: &Context<'_, 'm>, machine: &Machine, copy: Function<'m>) {
    narrow_vectors::spread(cx, machine, copy);
    remainder::shorten(cx, copy);
}

/// The same for a real clone.
pub fn version<'m>(cx: &Context<'_, 'm>, machine: &Machine, version: Function<'m>) {
    trial(cx, machine, version);
    accumulators::pack(cx, version);
}
