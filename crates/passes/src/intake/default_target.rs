//! Writes the command line's target onto functions that name none, as handwritten IR does.
//!
//! The back end falls back on that target only while a function has no attribute at all, so a
//! clone that added features to an empty list would lose the baseline's.

use crate::ir::target;
use crate::pass::{Context, Pass, When};

pub const DEFAULT_TARGET: Pass = Pass {
    name: "tailor-default-target",
    about: "Give each function without a target the command line's",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    for function in cx.module.definitions() {
        if target::features(function).is_none() && cx.machine().is_some() {
            cx.spell_out_target(function);
        }
    }
}
