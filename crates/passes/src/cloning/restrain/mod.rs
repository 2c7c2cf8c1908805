//! Keeps a clone from faulting where the baseline would not, and from computing other results.

mod alignment;
mod bfloat;
mod conversions;
mod overlaps;
mod routines;
mod scalable;
mod scaling;
mod unwinding;
mod widths;

pub use overlaps::OVERLAPS;
pub use scaling::SCALING;
use tailor_llvm::Function;
use tailor_model::features::FeatureSet;

use super::decide;
use crate::arch::Machine;
use crate::fp;
use crate::ir::{Facts, is_raised, names, target};
use crate::pass::{Context, Pass, When};

pub const RESTRAIN: Pass = Pass {
    name: "tailor-restrain-clones",
    about: "Keep clones from checking alignment, inlining wide atomics and converting differently",
    when: When::Finishing,
    run,
};

pub const HOLD: Pass = Pass {
    name: "tailor-hold-for-link",
    about: "Restrain the functions that the link may inline into another file's clones",
    when: When::Finishing,
    run: hold,
};

/// What must be settled before the vectorizers see a body whose baseline has these features.
pub fn before_vectorizing<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    body: Function<'m>,
    baseline: FeatureSet,
) {
    bfloat::keep_rounding(machine, body, baseline);
    let is_widened = widths::fix(cx, body, machine.has_vectors(baseline));
    routines::hide(cx, machine, body, is_widened);
}

/// This goes by facts, which the parts that LLVM splits off a version have too.
fn run(cx: &Context) {
    alignment::lay_out_frames(cx);
    unwinding::keep_frame_pointers(cx);
    scalable::avoid_faults(cx);
    scaling::call_library(cx);
    for function in cx.module.definitions() {
        let is_due = has_clones(function) || is_raised(function);
        let Some(machine) = is_due.then(|| cx.machine()).flatten() else { continue };
        if has_clones(function) {
            conversions::settle(cx, machine, function, true);
        }
        if is_raised(function) {
            alignment::forget(machine, function, false);
        }
        if let Some(withheld) = function.fact(names::WITHHELD) {
            target::append(function, '-', withheld);
            function.remove_fact(names::WITHHELD);
        }
    }
}

/// The link may run without these passes, so each function must be fit for any clone, or stay a call.
fn hold(cx: &Context) {
    let found = cx.host.phase().precedes_link().then(|| cx.machine()).flatten();
    let Some(machine) = found else { return };
    for function in cx.module.definitions() {
        alignment::forget(machine, function, true);
        if function.attributes().has("noinline") {
            continue;
        }
        if !has_clones(function) {
            conversions::settle(cx, machine, function, false);
        }
        if follows_width(cx, machine, function) {
            function.attributes().remove("alwaysinline");
            function.attributes().add("noinline");
        } else if machine.arch.has_ordered_reductions {
            // Once inlined, a multiply-add may become a step of a sum.
            fp::pin_contractions(cx, function.insts());
        }
    }
}

/// Whether some of the function's code has other versions.
fn has_clones(function: Function) -> bool {
    (function.has_fact(names::VERSION) && !function.has_fact(names::PARSED_BODY))
        || function.has_fact(names::HAS_CLONED_LOOPS)
}

fn follows_width<'m>(cx: &Context<'_, 'm>, machine: &Machine, function: Function<'m>) -> bool {
    decide::obstacle::to_same_bits(cx, machine, function).is_some()
        || decide::routines::replaceable(cx, function).into_iter().any(decide::routines::is_strict)
}
