//! Which targets a function is cloned for.

use tailor_llvm::Function;
use tailor_model::target::Target;

use crate::arch::Machine;
use crate::family;
use crate::ir::names;
use crate::packs::{self, Wishes};
use crate::pass::Context;

/// The targets that add something to a function's own.
pub fn beyond<'t>(
    machine: &Machine,
    function: Function,
    targets: &'t [Target],
) -> impl Iterator<Item = &'t Target> + use<'t> {
    let own = machine.features_of(function);
    targets.iter().filter(move |target| !own.contains(target.features))
}

/// Those of them that neither a flag such as `-mno-avx512f` nor the function's builtins rule out.
/// Nor may `-fclone-reparse` have other code for them.
/// A level goes without the refused features that it can spare, as under `-mno-fma`.
pub fn permitted(machine: &Machine, function: Function, targets: &[Target]) -> Vec<Target> {
    let (refused, wanted) = (machine.refused_by(function), packs::wanted_by(machine, function));
    let spared = refused & machine.arch.set_of(machine.arch.dispensable);
    let reduce = |target: &Target| match target.level {
        Some(_) => Target { features: target.features - spared, ..target.clone() },
        None => target.clone(),
    };
    let reduced: Vec<_> = targets.iter().map(reduce).collect();
    let replaced = family::listed(machine, function, names::REPLACED_AT);
    let is_permitted = |target: &&Target| {
        (target.features & refused).is_empty()
            && target.features.contains(wanted)
            && !replaced.iter().any(|other| target.features.contains(other.features - spared))
    };
    beyond(machine, function, &reduced).filter(is_permitted).cloned().collect()
}

/// The targets for a marked function that lists none: the defaults, and what its builtins want.
pub fn for_function<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    defaults: &[Target],
) -> Vec<Target> {
    let mut targets = permitted(machine, function, defaults);
    if cx.options.clone_targets.is_none()
        && let Some(wishes) = Wishes::of(cx, machine, function, true)
    {
        wishes.extend(machine, &mut targets);
    }
    targets
}
