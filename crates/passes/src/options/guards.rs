//! Intrinsics that a CPU query guards, in functions that are marked for cloning.
//!
//! The front end compiled such a function for every feature that it uses, and put a marker
//! before each use. The function gets its real target
//! back, is cloned, and has its queries folded. A marker that a clone then reaches without
//! meeting it is an error.

use std::collections::HashSet;

use tailor_llvm::{Builder, Function, Inst, Severity};
use tailor_model::features::{FeatureSet, Knowledge};
use tailor_model::function_options::requirement;
use tailor_model::ir::Need;
use tailor_model::target::Target;

use super::bodies::can_inline;
use super::file::File;
use super::wide::Vectors;
use crate::arch::Machine;
use crate::family::Families;
use crate::ir::{self, Facts, Named, Symbols, is_marked, names, readable, target, users_of};
use crate::pass::Context;
use crate::queries;

/// Independent guards double the clones, so there has to be an end.
const MAX_TARGETS: usize = 32;

/// Carries a query's answer through variables to the branches that depend on it.
const PROPAGATE: &str = "sroa,sccp,instsimplify,simplifycfg";

struct Marker<'m> {
    call: Inst<'m>,
    requirement: String,
    /// What is called, and where.
    description: String,
}

fn markers(function: Function<'_>) -> Vec<Marker<'_>> {
    let read = |call| {
        let Need { requirement, description } = Inst::callee(call)?.spelled(names::NEEDS)?;
        Some(Marker { call, requirement, description })
    };
    function.calls().filter_map(read).collect()
}

fn marker_declarations<'m>(cx: &Context<'_, 'm>) -> Vec<Function<'m>> {
    cx.module.functions_under(names::NEEDS)
}

/// The functions that hold markers, in the module's order.
fn holders<'m>(cx: &Context<'_, 'm>) -> Vec<Function<'m>> {
    let declarations = marker_declarations(cx).into_iter();
    let holders: HashSet<_> = declarations.flat_map(|marker| users_of(marker.into())).collect();
    cx.module.definitions().into_iter().filter(|at| holders.contains(at)).collect()
}

/// Takes back the features that the front end added.
pub fn narrow(cx: &Context) {
    for function in cx.module.definitions() {
        if let Some(own) = function.fact(names::GUARDED) {
            target::set_features(function, &own);
            function.remove_fact(names::GUARDED);
        }
    }
}

/// Brings each guard into the same function as the markers that it guards.
pub fn prepare<'m>(cx: &Context<'_, 'm>, file: &File, outlined: &[Function<'m>]) {
    let mut askers = queries::askers(cx.module);
    for function in holders(cx) {
        let answers = |callee: Function<'m>| {
            askers.contains(&callee)
                && callee.return_type().int_bits().is_some()
                && markers(callee).is_empty()
                && file.is_plain(callee)
                && can_inline(callee)
        };
        let helpers: Vec<_> =
            function.calls().filter(|call| call.callee().is_some_and(answers)).collect();
        if helpers.into_iter().filter(|call| call.inline()).count() > 0 {
            askers.insert(function);
        }
    }
    // A lambda or OpenMP region that asks nothing itself is guarded where it is used.
    let is_part = |at: &Function<'m>| at.has_fact(names::MARKED_LAMBDA) || outlined.contains(at);
    while let Some(part) = holders(cx).into_iter().find(|at| is_part(at) && !askers.contains(at)) {
        names::MARKS.into_iter().for_each(|mark| part.remove_fact(mark));
        let uses = part.users().into_iter().filter_map(|user| user.as_inst());
        let uses: Vec<_> =
            uses.filter(|at| is_marked(at.function()) || is_part(&at.function())).collect();
        for Marker { call, requirement, .. } in markers(part) {
            if !requirement::is_met(&requirement, file.features(part)) {
                let needed = requirement::alternatives(&requirement).swap_remove(0);
                let implied = |name: &&str| {
                    cx.machine().and_then(|at| Some(at.arch.names(at.queried(name)?)))
                };
                target::append(part, '+', needed.iter().filter_map(implied).flatten());
                target::append(part, '+', needed);
                for &place in &uses {
                    Builder::before(place).copy_of(call).copy_debug_location(place);
                }
            }
            call.erase();
        }
    }
}

/// Adds targets until every clone knows the answer to each query that may guard an intrinsic.
pub fn complete(
    cx: &Context,
    machine: &Machine,
    function: Function,
    mut targets: Vec<Target>,
) -> Vec<Target> {
    let (arch, own) = (machine.arch, machine.features_of(function));
    let names =
        |marker: &Marker| arch.set_of(requirement::alternatives(&marker.requirement).concat());
    let needed = markers(function).iter().map(names).collect::<FeatureSet>() - own;
    if needed.is_empty() {
        return targets;
    }
    let mut guards = queries::asked_by(cx, function);
    guards.retain(|&guard| !(guard & needed).is_empty());
    while targets.len() < MAX_TARGETS {
        let open = |place: usize| {
            let known = Knowledge {
                present: own | targets.get(place).map(|target| target.features).unwrap_or_default(),
                excluded: targets[..place].iter().map(|target| target.features).collect(),
            };
            let guard = guards.iter().find(|&&guard| known.answer(guard).is_none())?;
            let below = targets.get(place).map(|target| target.name.clone());
            let parts: Vec<_> =
                below.into_iter().chain(fewest_names(machine, *guard - known.present)).collect();
            Some(parts.join("+"))
        };
        // A target for the lowest clone often settles those above it as well.
        let Some(name) = (0..=targets.len()).rev().find_map(open) else { break };
        match machine.targets(targets.iter().map(|target| &target.name).chain([&name])) {
            Ok(more) if more.len() > targets.len() => targets = more,
            _ => break,
        }
    }
    targets
}

/// Names that imply a set of features.
fn fewest_names(machine: &Machine, mut rest: FeatureSet) -> Vec<String> {
    let mut names = Vec::new();
    while let Some(last) = machine.arch.names(rest).last() {
        rest = rest - machine.queried(last).unwrap_or(rest);
        names.push(last.to_owned());
    }
    names
}

/// Reports each intrinsic that its function cannot run, and removes the markers.
pub fn check<'m>(cx: &Context<'_, 'm>, file: &File) {
    let mut reported = HashSet::new();
    for function in holders(cx) {
        let has = file.features(function);
        let unmet =
            || markers(function).into_iter().find(|at| !requirement::is_met(&at.requirement, &has));
        if unmet().is_some() {
            propagate(cx, function);
        }
        while let Some(Marker { call, requirement, description }) = unmet() {
            let is_emitted = ir::is_emitted(*function);
            if is_emitted && reported.insert(description.clone()) {
                report(cx, call, &requirement, &description);
            }
            // The back end would abort on the intrinsic.
            call.end_block_here();
            function.remove_dead_blocks();
        }
        markers(function).into_iter().for_each(|marker| marker.call.erase());
    }
    for declaration in marker_declarations(cx) {
        declaration.erase_if_unused();
    }
    check_forced_inlining(cx, file);
}

fn propagate<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    let is_optnone = function.attributes().has("optnone");
    function.attributes().remove("optnone");
    cx.run(function, PROPAGATE);
    if is_optnone {
        function.attributes().add("optnone");
    }
}

fn report<'m>(cx: &Context<'_, 'm>, call: Inst<'m>, requirement: &str, description: &str) {
    let function = call.function();
    let has = target::listed(function, '+');
    let first = requirement::alternatives(requirement).swap_remove(0);
    let lacking =
        first.iter().find(|name| !has.iter().any(|own| own == *name)).unwrap_or(&requirement);
    let place = entry_of(cx, function);
    let whose = match function.fact(names::VERSION) {
        Some(version) => format!("the '{version}' clone of '{}'", readable(place)),
        None => format!("'{}'", readable(place)),
    };
    place.report(
        Severity::Error,
        &format!(
            "{description} needs '{lacking}', which {whose} lacks; \
             guard it with __builtin_cpu_supports(\"{lacking}\")"
        ),
    );
}

/// The function of the source that a clone or an OpenMP region came from. Without debug info, clang
/// finds the line of no other.
fn entry_of<'m>(cx: &Context<'_, 'm>, part: Function<'m>) -> Function<'m> {
    let families = Families::any(cx).map(|(families, _)| families);
    let entry = |function| families.as_ref().map_or(function, |all| all.entry_of(function));
    let mut seen = HashSet::new();
    let around = |&inner: &Function<'m>| {
        let users = users_of(inner.into()).into_iter().map(entry);
        users.filter(|_| inner.has_fact(names::OUTLINED)).find(|&outer| seen.insert(outer))
    };
    std::iter::successors(Some(entry(part)), around).last().unwrap_or(part)
}

/// Reports the calls that clang could not check: those that it saw before the callee got its
/// target, and those of wide intrinsics in OpenMP regions.
fn check_forced_inlining(cx: &Context, file: &File) {
    let vectors = Vectors::take(cx);
    let forced =
        cx.module.definitions().into_iter().filter(|at| at.attributes().has("alwaysinline"));
    // A level of -fclone-reparse gives its features to functions that do not need them.
    let forced =
        forced.filter(|at| !at.has_fact(names::VERSION) && !at.has_fact(names::PARSED_FOR));
    for callee in
        forced.filter(|&at| at.has_fact(names::GIVEN_TARGET) || vectors.is_in_signature(at))
    {
        let stray =
            || callee.call_sites().into_iter().find(|call| !file.can_run(call.function(), callee));
        while let Some(call) = stray() {
            let message = format!(
                "always_inline function '{}' needs a target that '{}' lacks",
                readable(callee),
                readable(entry_of(cx, call.function()))
            );
            entry_of(cx, call.function()).report(Severity::Error, &message);
            call.end_block_here();
        }
    }
}
