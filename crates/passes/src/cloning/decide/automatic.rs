//! Which unmarked functions to clone, and for which targets.

use tailor_llvm::Function;
use tailor_model::options::CloneMode;
use tailor_model::target::Target;

use super::select::{Selection, select};
use super::{obstacle, targets};
use crate::abi;
use crate::arch::Machine;
use crate::family::Families;
use crate::ir::{self, Facts, Named, is_cloned, names};
use crate::packs::Wishes;
use crate::pass::Context;

/// Whether automatic cloning has yet to decide about this definition.
pub fn is_open(function: Function) -> bool {
    ir::is_emitted(*function)
        && !is_cloned(function)
        && !function.has_fact(names::SETTLED)
        && !function.is_under(names::RESERVED)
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

pub struct Plan {
    /// A phrase that follows "because".
    pub reason: String,
    pub targets: Vec<Target>,
    pub wishes: Option<Wishes>,
}

/// The plan, or why the function is not cloned.
pub fn plan<'m>(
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
