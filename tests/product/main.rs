//! Tests of the commands, through the real tools.

mod control;
mod fp;
mod packs;
#[path = "../support/mod.rs"]
mod support;
