//! Function cloning.
//!
//! A cloned function is a *family*: its *entry*, which keeps the symbol and the address and
//! ends up as the dispatcher; one *version* for each target; and the *fallback*, which holds the
//! original body. Marked families are made and dispatched at the start, so that each version
//! gets the whole pipeline. Automatic ones are made after inlining and dispatched last, so that
//! a function whose clones gain nothing is left exactly as it was.

pub mod abi;
mod automatic;
mod bfloat;
mod bind;
mod dispatch;
mod family;
mod finish;
mod gain;
mod heat;
mod hoist;
mod hotspot;
mod inline;
mod marked;
mod obstacle;
mod prepare;
mod price;
mod prune;
mod remainder;
pub mod reordering;
pub mod reparse;
mod select;
mod targets;

pub use automatic::AUTOMATIC;
pub use bind::BIND;
pub use dispatch::{DISPATCH, is_dispatcher};
pub use family::{Families, VERSION};
pub use finish::FINISH;
pub use hoist::HOIST;
pub use hotspot::readable;
pub use inline::INLINE;
pub use marked::{MARKED, MARKS, POSTPONED};
pub use prepare::PREPARE;
pub use prune::PRUNE;
pub use targets::TARGET_ATTRIBUTES;
pub use targets::default_targets;
