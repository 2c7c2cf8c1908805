//! Clones the loops and the unmarked functions that gain, or all functions under `-fclone=all`.
//! Later, it drops and adds clones of whole functions by what the vectorizer made of them.

use std::collections::HashMap;

use tailor_llvm::{Function, Severity};
use tailor_model::options::CloneMode;

use super::finish;
use super::loops::Cloner;
use crate::abi;
use crate::arch::Machine;
use crate::cloning::decide::automatic::{NO_GAIN, Plan, Planner, WholePlan, is_open};
use crate::cloning::decide::{hoist, prune};
use crate::cloning::object::records;
use crate::family::{Families, Family};
use crate::pass::{Context, Pass, When};

pub const AUTOMATIC: Pass = Pass {
    name: "tailor-clone",
    about: "Clone the loops and functions that gain from a better target",
    when: When::Finishing,
    run: clone,
};

pub const PRUNE: Pass = Pass {
    name: "tailor-prune",
    about: "Drop the automatic clones that gained nothing",
    when: When::Finishing,
    run: prune,
};

pub const HOIST: Pass = Pass {
    name: "tailor-hoist",
    about: "Clone the callers that would cross a dispatcher in a loop",
    when: When::Finishing,
    run: hoist,
};

fn clone(cx: &Context) {
    if let Some((_, machine)) = Families::any(cx) {
        // Since the marked functions were cloned, LLVM may have turned pointers into vector
        // arguments, and inlined those calls into the clones.
        abi::note_conventions(cx, machine);
    }
    let mode = cx.clone_mode();
    if mode == CloneMode::Marked {
        return;
    }
    let Some(machine) = cx.machine() else {
        if cx.options.clone.is_some() || cx.options.clone_targets.is_some() {
            let message = format!("tailor does not clone for {}", cx.module.triple());
            // Clang keeps only a function's warning from -Werror.
            cx.module.definitions().first().inspect(|at| at.report(Severity::Warning, &message));
        }
        return;
    };
    warn_of_traps(cx);
    let defaults = machine.default_targets(cx.options).unwrap_or_default();
    let families = Families::of(cx, machine);
    let planner = Planner { cx, machine, families: &families, defaults: &defaults };
    let mut plans = Vec::new();
    for function in cx.module.definitions().into_iter().filter(|&function| is_open(function)) {
        match planner.plan(function) {
            Ok(plan) => plans.push((function, plan)),
            Err(cause) => finish::note_missed(function, cause),
        }
    }
    if plans.is_empty() {
        return;
    }
    abi::note_conventions(cx, machine);
    let unit = records::unit(cx);
    let cloner = Cloner { cx, machine, families: &families, defaults: &defaults, unit: &unit };
    for (function, plan) in plans {
        match plan {
            Plan::Whole(plan) => clone_whole(machine, function, plan),
            Plan::Loops { cloned, hindered } => cloner.clone_loops(function, &cloned, &hindered),
        }
    }
    // LLVM has noted which variables no pointer can reach, and a loop's clone may now be passed one.
    cx.host.run_module_passes("recompute-globalsaa").expect("a fixed pipeline parses");
}

fn clone_whole(machine: &Machine, function: Function, plan: WholePlan) {
    plan.wishes.inspect(|wishes| wishes.insist(machine, function));
    let mut family = Family::new(function, plan.reason);
    plan.targets.iter().for_each(|target| family.add_version(machine, target, plan.is_final));
    // A limit that the function's own code meets is no reason to warn about a clone of it.
    family.versions.iter().for_each(|it| it.function.attributes().remove("warn-stack-size"));
    family.save();
}

fn prune(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for mut family in families.all.into_iter().filter(|family| !family.is_dispatched()) {
        let kept = prune::plan(cx, machine, &family);
        for version in family.versions.extract_if(.., |version| !kept.contains(&version.function)) {
            version.function.erase_if_unused();
        }
        if kept.is_empty() {
            finish::note_missed(family.entry, NO_GAIN);
        }
        family.save();
    }
}

fn hoist(cx: &Context) {
    let found = Families::any(cx).filter(|_| cx.clone_mode() == CloneMode::Auto);
    let Some((families, machine)) = found else { return };
    let additions = hoist::plan(cx, machine, &families.all);
    let mut families: HashMap<_, _> =
        families.all.into_iter().map(|family| (family.entry, family)).collect();
    for hoist::Addition { function, targets, reason } in additions {
        let family = families.entry(function).or_insert_with(|| Family::new(function, reason));
        targets.iter().for_each(|target| family.add_version(machine, target, true));
        family.save();
    }
}

/// Flang has no flag that keeps an operation from being speculated. For C, the front end warns.
fn warn_of_traps(cx: &Context) {
    let unmasks = cx.module.function("_FortranAfeenableexcept");
    if let Some(call) = unmasks.and_then(|it| it.call_sites().into_iter().next()) {
        let message = "with halting on, a clone may trap on an operation that a condition rules out; build all of the program with -fno-clone";
        call.report(Severity::Warning, message);
    }
}
