//! Readies each version for the vectorizer, now that nothing more is inlined into it.

use tailor_llvm::Function;

use super::warnings;
use crate::arch::Machine;
use crate::cloning::{restrain, tune};
use crate::family::Families;
use crate::ir::{Facts, names, target};
use crate::pass::{Context, Pass, When};
use crate::{abi, fp};

pub const PREPARE: Pass = Pass {
    name: "tailor-prepare-clones",
    about: "Tune clones, and keep their calls and sums as the baseline has them",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let Some((families, machine)) = Families::or_parts(cx) else { return };
    // Each level of -fclone-reparse computes what its own build would.
    for family in families.all.iter().filter(|it| !it.fallback.has_fact(names::PARSED_BODY)) {
        for version in &family.versions {
            fill_rounding_registers(machine, version.function);
            // Earlier, a different tuning could have kept a callee from being inlined.
            machine.tune(version.function, &version.target);
        }
        let baseline = machine.features_of(family.fallback);
        family.bodies().for_each(|body| restrain::before_vectorizing(cx, machine, body, baseline));
        family.versions.iter().for_each(|version| tune::version(cx, machine, version.function));
    }
    for part in families.parts(cx) {
        restrain::before_vectorizing(cx, machine, part, cx.baseline(machine));
    }
    warnings::report_once(cx, &families.all);
    for function in cx.module.definitions() {
        // This includes what LLVM split off a version, such as the parts of a coroutine.
        if function.has_fact(names::VERSION) && !function.has_fact(names::PARSED_BODY) {
            abi::keep_conventions(machine, function);
        }
        abi::forget_conventions(machine, function);
    }
}

/// AVX-512 encodes a rounding mode only in 512-bit instructions, so narrower vectors would waste lanes.
fn fill_rounding_registers(machine: &Machine, version: Function) {
    if machine.has(version, "avx512f")
        && !target::has_preferred_width(version)
        && fp::has_constant_mode(version)
    {
        target::set_preferred_width(version, "512");
    }
}
