//! Which targets a function is cloned for, and how each is tuned.

use tailor_llvm::Function;
use tailor_model::options::Options;
use tailor_model::target::{Target, TargetError};

use crate::context::Context;
use crate::machine::Machine;
use crate::packs::{self, Wishes};

/// The attributes that make up a function's target.
pub const TARGET_ATTRIBUTES: [&str; 4] =
    ["target-cpu", "target-features", "tune-cpu", "prefer-vector-width"];

/// A level spans many CPUs, and on a good part of them these instructions lose to scalar code.
const CAUTIOUS_TUNINGS: [&str; 2] = ["prefer-no-gather", "prefer-no-scatter"];

/// The targets for functions that list none: `-fclone-targets`, or else every level.
pub fn defaults(cx: &Context, machine: &Machine) -> Result<Vec<Target>, TargetError> {
    default_targets(cx.options, machine)
}

pub fn default_targets(options: &Options, machine: &Machine) -> Result<Vec<Target>, TargetError> {
    match &options.clone_targets {
        Some(list) => machine.targets(list),
        None => Ok((1..machine.arch.levels.len())
            .rev()
            .map(|level| Target::of_level(machine.arch, level))
            .collect()),
    }
}

/// The same, after reporting a bad list.
pub fn checked_defaults(cx: &Context, machine: &Machine) -> Vec<Target> {
    defaults(cx, machine).unwrap_or_else(|error| {
        cx.module.error(&format!("in '-fclone-targets=': {error}"));
        Vec::new()
    })
}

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
pub fn permitted<'t>(
    machine: &Machine,
    function: Function,
    targets: &'t [Target],
) -> impl Iterator<Item = &'t Target> + use<'t> {
    let (refused, wanted) = (machine.refused_by(function), packs::wanted_by(machine, function));
    beyond(machine, function, targets).filter(move |target| {
        (target.features & refused).is_empty() && target.features.contains(wanted)
    })
}

/// The targets for a marked function that lists none: the defaults, and what its builtins want.
pub fn for_function<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    defaults: &[Target],
) -> Vec<Target> {
    let mut targets = permitted(machine, function, defaults).cloned().collect();
    if cx.options.clone_targets.is_none()
        && let Some(wishes) = Wishes::of(cx, machine, function, true)
    {
        wishes.extend(machine, &mut targets);
    }
    targets
}

/// Tunes a version for its target, except where the user chose a tuning.
pub fn tune(machine: &Machine, function: Function, target: &Target) {
    let attributes = function.attributes();
    let own = attributes.text("tune-cpu").or_else(|| attributes.text("target-cpu"));
    let is_neutral = own.is_none_or(|own| {
        machine.arch.levels.iter().any(|level| [level.name, level.tune].contains(&own.as_str()))
    });
    if let Some(cpu) = target.tune.as_ref().filter(|_| is_neutral) {
        attributes.set("tune-cpu", cpu);
        let tunings =
            CAUTIOUS_TUNINGS.iter().filter(|&&name| machine.tables.features.contains(name));
        let features = attributes.text("target-features").unwrap_or_default();
        attributes
            .set("target-features", &tunings.fold(features, |all, name| format!("{all},+{name}")));
    }
    if let Some(level) = target.level.filter(|_| !attributes.has("prefer-vector-width")) {
        attributes.set("prefer-vector-width", &machine.arch.levels[level].vector_bits.to_string());
    }
}
