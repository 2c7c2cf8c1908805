//! What to clone, for which targets, and why. Nothing here adds or removes a function.

pub mod assembly;
pub mod automatic;
mod gain;
mod heat;
pub mod hoist;
pub mod marked;
pub mod obstacle;
mod price;
pub mod prune;
pub mod reordering;
pub mod routines;
mod select;
pub mod targets;
