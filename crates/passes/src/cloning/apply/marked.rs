//! Clones the functions that `clone`, `target_clones` or `-fhotspot` marks.

use tailor_llvm::pass::Hook;
use tailor_llvm::{Function, Inst, Severity};
use tailor_model::features::FeatureSet;
use tailor_model::target::Target;

use super::{dispatch, finish};
use crate::arch::Machine;
use crate::cloning::decide::assembly;
use crate::cloning::decide::marked::{Mark, Refusal, plan};
use crate::family::Family;
use crate::ir::{Facts, is_cloned, names, readable};
use crate::pass::{Context, Pass, When};
use crate::{abi, queries};

pub const MARKED: Pass = Pass {
    name: "tailor-clone-marked",
    about: "Clone and dispatch the functions that the source or -fhotspot marks",
    when: When::Finishing,
    run: |cx| run(cx, |function| !is_cloned(function), counts_later(cx)),
};

/// Whether the pipeline is yet to add counters to each function, or to read their counts back.
fn counts_later(cx: &Context) -> bool {
    cx.host.counts_in_ir() || cx.module.has_named_metadata("llvm.gcov")
}

pub const POSTPONED: Pass = Pass {
    name: "tailor-clone-postponed",
    about: "Clone the marked functions that waited for their profile",
    when: When::Finishing,
    run: |cx| run(cx, |function| function.has_fact(names::POSTPONED), false),
};

fn run(cx: &Context, is_due: fn(Function) -> bool, may_wait: bool) {
    let definitions = cx.module.definitions().into_iter().filter(|&function| is_due(function));
    let marked: Vec<_> =
        definitions.filter_map(|function| Some((function, Mark::of(cx, function)?))).collect();
    // The list in the flag is checked once, whether or not anything uses it.
    if marked.is_empty() && (cx.options.clone_targets.is_none() || cx.host.hook() == Hook::Early) {
        return;
    }
    let Some(machine) = cx.machine() else {
        let cause = format!("tailor does not clone for {}", cx.module.triple());
        return marked.into_iter().for_each(|(function, _)| refuse(function, &cause));
    };
    let defaults = machine.default_targets(cx.options).unwrap_or_else(|error| {
        cx.module.error(&format!("in '-fclone-targets=': {error}"));
        Vec::new()
    });
    abi::note_conventions(cx, machine);
    // Each version would get a copy of these, and so define their symbols again.
    assembly::reached_definers(marked.iter().map(|(function, _)| *function))
        .into_iter()
        .for_each(keep_from_inlining);
    let mut kept = Vec::new();
    for (function, mark) in marked {
        let targets = plan(cx, machine, function, &mark, &defaults).unwrap_or_else(|refusal| {
            decline(function, refusal);
            Vec::new()
        });
        // Counted as one function, it has one profile for all its versions. Guards cannot wait.
        if may_wait && !targets.is_empty() && queries::asked_by(cx, function).is_empty() {
            postpone(function);
            kept.push(*function);
            continue;
        }
        resume(function);
        if !targets.is_empty() {
            let family = clone(cx, machine, function, &targets, mark.reason());
            kept.extend(family.bodies().chain([family.entry]).map(|member| *member));
        }
    }
    // Every listed target is emitted, and the members keep the signature that they share.
    cx.module.keep(&kept);
}

fn postpone(function: Function) {
    function.set_fact(names::POSTPONED, &function.attributes().has("noinline"));
    keep_from_inlining(function);
}

/// Takes off the marks, and whatever `postpone` added.
fn resume(function: Function) {
    if function.fact(names::POSTPONED) == Some(false) {
        function.attributes().remove("noinline");
    }
    function.remove_fact(names::POSTPONED);
    names::MARKS.into_iter().for_each(|mark| function.remove_fact(mark));
}

fn refuse(function: Function, cause: &str) {
    function.report(
        Severity::Warning,
        &format!("'{}' is not cloned because {cause}", readable(function)),
    );
}

fn clone<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    targets: &[Target],
    reason: &str,
) -> Family<'m> {
    if function.attributes().has("instrument-function-entry") {
        // Done now, -finstrument-functions reports the function's one address from every version.
        cx.run(function, "ee-instrument");
    }
    let mut family = Family::new(function, reason.to_owned());
    targets.iter().for_each(|target| family.add_version(machine, target, true));
    // Code that asks for wide atomics has chosen their instructions.
    let asked: FeatureSet = queries::asked_by(cx, function).into_iter().collect();
    if machine
        .arch
        .wide_atomics
        .last()
        .is_some_and(|widest| asked.contains(machine.arch.set_of([widest])))
    {
        family.bodies().for_each(|body| body.remove_fact(names::WITHHELD));
    }
    dispatch::add(machine, &mut family);
    // Clang's counters are shared between files only if the code that counts is in a group.
    let counts =
        |call: Inst| call.intrinsic_name().is_some_and(|name| name.starts_with("llvm.instrprof."));
    if family.fallback.calls().any(counts) {
        family.bodies().for_each(|body| body.join_comdat_of(*function));
    }
    family
}

/// Tells the user why a marked function gets no clones.
fn decline(function: Function, refusal: Refusal) {
    match refusal {
        Refusal::BadList(error) => function.report(Severity::Error, &error.to_string()),
        Refusal::NothingToAdd => {
            finish::note_missed(function, "its own target leaves nothing to add")
        }
        // Inlining this copy would pass the clones by.
        Refusal::DefinedElsewhere => keep_from_inlining(function),
        Refusal::Obstacle(cause) => refuse(function, cause),
    }
}

fn keep_from_inlining(function: Function) {
    function.attributes().remove("alwaysinline");
    function.attributes().add("noinline");
}
