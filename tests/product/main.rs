//! Tests of the commands, through the real tools.

mod cargo;
mod commands;
mod control;
mod debugging;
mod dispatch;
mod driver;
mod fp;
mod kernel;
mod loops;
mod packs;
mod profiles;
mod released;
mod reparse;
mod report;
mod same_bits;
mod selection;
mod ship;
#[path = "../support/mod.rs"]
mod support;
