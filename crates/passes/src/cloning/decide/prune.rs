//! Which automatic clones gained over the one below them.

use tailor_llvm::Function;
use tailor_llvm::pass::Phase;

use super::gain::Weights;
use super::price::Prices;
use crate::arch::Machine;
use crate::family::{Family, Version};
use crate::ir::target;
use crate::packs;
use crate::pass::Context;

/// Stands in for the vectorizing that ThinLTO leaves to the link.
const TRIAL: &str = "lower-constant-intrinsics,loop(loop-rotate),inject-tli-mappings,loop-vectorize,\
    instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer";

/// The versions of a family that stay.
pub fn plan<'m>(cx: &Context<'_, 'm>, machine: &Machine, family: &Family<'m>) -> Vec<Function<'m>> {
    let mut kept: Vec<&Version> = Vec::new();
    for version in family.versions.iter().rev() {
        let runs_instead =
            |lower: &&&Version| version.target.features.contains(lower.target.features);
        let lower = kept.iter().rfind(runs_instead).map_or(family.fallback, |lower| lower.function);
        if version.is_pinned || gains(cx, machine, version.function, lower) {
            kept.push(version);
        }
    }
    kept.iter().map(|version| version.function).collect()
}

fn gains<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    version: Function<'m>,
    lower: Function<'m>,
) -> bool {
    let trial = (cx.host.phase() == Phase::BeforeThinLink).then(|| version.duplicate());
    if let Some(trial) = trial {
        cx.run(trial, TRIAL);
    }
    let priced = trial.unwrap_or(version);
    let as_lower = || target::copy(priced, lower);
    let gains = packs::has_better_lowering(version, lower)
        || machine.outscales(priced, lower)
        || Weights::of(cx, priced)
            .gain(&Prices::under(cx, machine, priced, as_lower), &Prices::own(cx, machine, priced))
            .is_worth_a_clone();
    if let Some(trial) = trial {
        trial.erase_if_unused();
    }
    gains
}
