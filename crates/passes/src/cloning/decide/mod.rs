//! What to clone, for which targets, and why. Nothing here changes the program.

pub mod assembly;
pub mod automatic;
mod candidate;
pub mod cures;
mod gain;
mod heat;
pub mod hoist;
pub mod marked;
pub mod obstacle;
mod price;
pub mod prune;
pub mod reordering;
pub mod routines;
mod survey;
pub mod targets;
mod trial;
mod units;
