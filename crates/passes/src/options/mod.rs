//! Per-function target and optimization options.
//!
//! The front end has given each function its target, and has recorded the rest as facts.
//! A file that uses none of this has no baseline marker, and these passes skip it.

mod bodies;
mod file;
mod guards;
mod inlining;
mod levels;
mod needs;
mod outlined;
mod semantics;
mod shared;
mod startup;
mod versions;
mod wide;

use file::File;
pub use guards::complete as complete_targets;
pub use levels::{FINISH, OPTIMIZE};

use crate::ir::{Facts, names, target};
use crate::pass::{Context, Pass, When};

pub const APPLY: Pass = Pass {
    name: "tailor-apply-options",
    about: "Apply each function's target and optimize options",
    when: When::Finishing,
    run: apply,
};

pub const CHECK: Pass = Pass {
    name: "tailor-check-targets",
    about: "Check that each clone can run its intrinsics, and adapt calls across targets",
    when: When::Finishing,
    run: check,
};

fn apply(cx: &Context) {
    let Some(file) = File::of(cx.module) else { return };
    guards::narrow(cx);
    versions::test_levels(cx);
    let outlined = outlined::inherit(cx, &file);
    guards::prepare(cx, &file, &outlined);
    let vectors = wide::Vectors::take(cx);
    let needy = needs::find(cx, &file, &vectors);
    shared::separate(cx, &file, &needy);
    startup::keep_baseline(cx, &file, &needy);
    wide::pass_in_registers(cx, &file, &vectors);
    for function in cx.module.definitions().into_iter().filter(|&at| !file.is_plain(at)) {
        function.add_fact(names::OWN_TARGET);
    }
    semantics::apply(cx);
    levels::prepare(cx);
    inlining::restrict(cx, &file);
}

/// Under `-fclone-reparse`, the marker may have come from a level, with that level's target.
pub fn restore_marker(cx: &Context) {
    if let Some(file) = File::of(cx.module) {
        let (cpu, features) = cx.host.default_target();
        if !cx
            .machine()
            .is_none_or(|it| it.enabled(cpu, features.clone()) == it.features_of(file.baseline))
        {
            target::set_features(file.baseline, &features);
        }
    }
}

fn check(cx: &Context) {
    let Some(file) = File::of(cx.module) else { return };
    guards::check(cx, &file);
    wide::adapt_calls(cx, &file);
    file.forget();
}
