//! Function cloning. `decide` returns plans with their reasons, and `apply` carries them out.
//! `restrain` keeps a clone to what the baseline does, and `object` fits it for linkers and assemblers.
//!
//! Marked families are made and dispatched at the start, so that each version gets the whole
//! pipeline. The rest is decided after inlining, by vectorizing copies that are then thrown away, so
//! that code which gains nothing is left exactly as it was. `outline` makes a function of a loop,
//! and `tune` reshapes loops for vectors.

mod apply;
mod decide;
mod object;
mod outline;
mod restrain;
mod tune;
mod vectorizable;

pub use apply::automatic::{AUTOMATIC, HOIST, PRUNE};
pub use apply::bind::BIND;
pub use apply::dispatch::{DISPATCH, add as add_dispatcher, pass_mark_inward};
pub use apply::finish::FINISH;
pub use apply::inline::INLINE;
pub use apply::journal::JOURNAL;
pub use apply::loops::SIMPLIFY;
pub use apply::marked::{MARKED, POSTPONED};
pub use apply::prepare::PREPARE;
pub use decide::marked::is_hotspot;
pub use decide::obstacle;
pub use object::{ANNOUNCE, anchor_records};
pub use restrain::{HOLD, OVERLAPS, RESTRAIN, SCALING};
pub use tune::{ERRNO, MASKED_STORES, UNPACK};
