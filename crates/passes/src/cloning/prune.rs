//! Drops each automatic clone that gained nothing over the one below it.

use tailor_llvm::Function;
use tailor_llvm::plugin::Phase;

use super::family::{Families, Version};
use super::finish;
use super::gain::Weights;
use super::price::Prices;
use super::targets::TARGET_ATTRIBUTES;
use crate::context::Context;
use crate::machine::Machine;
use crate::packs;
use crate::pipeline::{Pass, When};

pub const PRUNE: Pass = Pass {
    name: "tailor-prune",
    about: "Drop the automatic clones that gained nothing",
    when: When::Finishing,
    run,
};

/// Stands in for the vectorizing that ThinLTO leaves to the link.
const TRIAL: &str = "lower-constant-intrinsics,loop(loop-rotate),inject-tli-mappings,loop-vectorize,\
    instcombine<no-verify-fixpoint>,simplifycfg,slp-vectorizer";

fn run(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for mut family in families.all.into_iter().filter(|family| !family.is_dispatched()) {
        let mut kept: Vec<Version> = Vec::new();
        for version in family.versions.drain(..).rev() {
            let runs_instead =
                |lower: &&Version| version.target.features.contains(lower.target.features);
            let lower =
                kept.iter().find(runs_instead).map_or(family.fallback, |lower| lower.function);
            if version.is_pinned || gains(cx, machine, version.function, lower) {
                kept.insert(0, version);
            } else {
                version.function.erase_if_unused();
            }
        }
        if kept.is_empty() {
            finish::note_missed(family.entry, "its clones gained nothing");
        }
        family.versions = kept;
        family.save();
    }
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
    let as_lower = || {
        TARGET_ATTRIBUTES
            .into_iter()
            .for_each(|name| priced.attributes().copy(name, lower.attributes()))
    };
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
