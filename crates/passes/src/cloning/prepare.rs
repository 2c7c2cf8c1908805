//! Readies each version for the vectorizer, now that nothing more is inlined into it.

use super::family::Families;
use super::{abi, bfloat, remainder, reordering, targets};
use crate::context::Context;
use crate::pipeline::{Pass, When};

pub const PREPARE: Pass = Pass {
    name: "tailor-prepare-clones",
    about: "Tune clones, and keep their calls and sums as the baseline has them",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for family in &families.all {
        for version in &family.versions {
            // Earlier, a different tuning could have kept a callee from being inlined.
            targets::tune(machine, version.function, &version.target);
            bfloat::keep_rounding(machine, version.function, family.fallback);
        }
        family.bodies().for_each(|body| reordering::fix_widths(cx, body));
        family.versions.iter().for_each(|version| remainder::shorten(cx, version.function));
    }
    for function in cx.module.definitions() {
        // This includes what LLVM split off a version, such as the parts of a coroutine.
        if function.attributes().has(super::family::VERSION) {
            abi::keep_conventions(machine, function);
        }
        abi::forget_conventions(machine, function);
    }
}
