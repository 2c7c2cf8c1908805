//! Clones the unmarked functions that may gain, or all of them under `-fclone=all`.

use tailor_llvm::{Function, Linkage};
use tailor_model::options::CloneMode;
use tailor_model::target::Target;

use super::family::{Families, Family};
use super::select::{Selection, select};
use super::{abi, finish, obstacle, targets};
use crate::context::Context;
use crate::machine::Machine;
use crate::packs::Wishes;
use crate::pipeline::{Pass, When};

pub const AUTOMATIC: Pass = Pass {
    name: "tailor-clone",
    about: "Clone the functions that may gain from a better target",
    when: When::Finishing,
    run,
};

/// The attribute of a function that an earlier run of the pipeline has decided about.
pub const SETTLED: &str = "tailor-settled";

fn run(cx: &Context) {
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
            let (file, triple) = (cx.module.source_name(), cx.module.triple());
            cx.module.warning(&format!("{file}: tailor does not clone for {triple}"));
        }
        return;
    };
    let defaults = targets::defaults(cx, machine).unwrap_or_default();
    let families = Families::of(cx, machine);
    let mut plans = Vec::new();
    for function in cx.module.definitions().into_iter().filter(|&function| is_open(function)) {
        match plan(cx, machine, &families, function, &defaults) {
            Ok(plan) => plans.push((function, plan)),
            Err(cause) => finish::note_missed(function, cause),
        }
    }
    if !plans.is_empty() {
        abi::note_conventions(cx, machine);
    }
    for (function, Plan { reason, targets, wishes }) in plans {
        wishes.inspect(|wishes| wishes.insist(machine, function));
        let mut family = Family::new(function, reason);
        for target in &targets {
            family.add_version(machine, target, mode == CloneMode::All);
        }
        // A limit that the function's own code meets is no reason to warn about a clone of it.
        family
            .versions
            .iter()
            .for_each(|version| version.function.attributes().remove("warn-stack-size"));
        family.save();
    }
}

/// Whether automatic cloning has yet to decide about this definition.
pub fn is_open(function: Function) -> bool {
    let is_emitted = function.linkage() != Linkage::LLVMAvailableExternallyLinkage;
    is_emitted
        && !obstacle::is_cloned(function)
        && !function.attributes().has(SETTLED)
        && !function.name_starts_with("tailor.")
}

/// Why speed is not worth a copy of this function.
pub fn wants_no_speed(cx: &Context, function: Function) -> Option<&'static str> {
    let has = |name| function.attributes().has(name);
    if has("optnone") {
        Some("it is not optimized")
    } else if has("cold") || function.entry_count() == Some(0) {
        Some("it is cold")
    } else if (has("optsize") || has("minsize")) && cx.host.size_level() == 0 {
        Some("it is optimized for size")
    } else {
        None
    }
}

struct Plan {
    reason: String,
    targets: Vec<Target>,
    wishes: Option<Wishes>,
}

fn plan<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    families: &Families<'m>,
    function: Function<'m>,
    defaults: &[Target],
) -> Result<Plan, &'static str> {
    let permitted: Vec<_> = targets::permitted(machine, function, defaults).collect();
    let is_listed = cx.options.clone_targets.is_some();
    let wishes = Wishes::of(cx, machine, function, false)
        .filter(|wishes| !is_listed || permitted.iter().any(|target| wishes.are_met_by(target)));
    if permitted.is_empty() && wishes.is_none() {
        return Err("its own target leaves nothing to add");
    }
    let selection = if cx.clone_mode() == CloneMode::All {
        Ok(Selection { reason: "-fclone=all asks for it".to_owned(), targets: permitted.clone() })
    } else {
        wants_no_speed(cx, function).map_or(Ok(()), Err)?;
        if abi::is_wide(machine, cx.module, function.signature()) {
            return Err("its clones would have to take its wide vectors through memory");
        }
        select(cx, machine, families, function, permitted.clone())
    };
    let (reason, selected) = match &wishes {
        Some(Wishes { builtin, .. }) => (
            format!("it calls '{builtin}', which has a better lowering there"),
            selection.map(|found| found.targets).unwrap_or_default(),
        ),
        None => selection.map(|found| (found.reason, found.targets))?,
    };
    obstacle::unless_marked(cx, machine, function).map_or(Ok(()), Err)?;

    let mut targets: Vec<_> = selected.into_iter().cloned().collect();
    match &wishes {
        Some(wishes) if is_listed => {
            let is_wanted =
                |target: &&Target| targets.contains(target) || wishes.are_met_by(target);
            targets = permitted.into_iter().filter(is_wanted).cloned().collect();
        }
        Some(wishes) => wishes.extend(machine, &mut targets),
        None => {}
    }
    Ok(Plan { reason, targets, wishes })
}
