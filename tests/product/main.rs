//! Tests of the commands, through the real tools.

mod commands;
mod control;
mod dispatch;
mod driver;
mod fp;
mod kernel;
mod packs;
mod same_bits;
mod selection;
#[path = "../support/mod.rs"]
mod support;
