//! Writes the command line's target onto functions that name none, as handwritten IR does.
//!
//! The back end falls back on that target only while a function has no attribute at all, so a
//! clone that added features to an empty list would lose the baseline's.

use crate::context::Context;
use crate::pipeline::{Pass, When};

pub const SPELL_OUT: Pass = Pass {
    name: "tailor-default-target",
    about: "Give each function without a target the command line's",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    for function in cx.module.definitions() {
        let attributes = function.attributes();
        if !attributes.has("target-features") && cx.machine().is_some() {
            let (cpu, features) = cx.host.target_of(function);
            for (name, value) in [("target-cpu", cpu), ("target-features", features)] {
                if !value.is_empty() {
                    attributes.set(name, &value);
                }
            }
        }
    }
}
