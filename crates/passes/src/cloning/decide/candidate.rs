//! Whether one loop nest, or one whole function, gains, and at which targets.

use tailor_llvm::{Analysis, Function, Loop};
use tailor_model::features::Knowledge;
use tailor_model::target::Target;

use super::gain::DISPATCH_COST;
use super::heat::{self, Heat};
use super::survey::marked_callee;
use super::trial::{self, Trial};
use super::units;
use crate::arch::Machine;
use crate::cloning::outline::Boundary;
use crate::family::{Families, Family};
use crate::pass::Context;

/// What it costs to choose and call a loop's clone, in the cost model's units. Each argument adds one.
const CROSSING_COST: f64 = 10.0;

/// No instruction is taken to save more than this, before it has been priced.
const MAX_COST: f64 = 4.0;

pub struct Verdict {
    /// In the order that dispatch tries them.
    pub targets: Vec<Target>,
    /// With fewer iterations, the baseline's loop is as fast.
    pub min_trips: Option<u64>,
}

pub struct Judge<'a, 'm> {
    pub cx: &'a Context<'a, 'm>,
    pub machine: &'a Machine,
    pub families: &'a Families<'m>,
    pub analysis: &'a Analysis<'m>,
    pub permitted: &'a [Target],
}

impl<'a, 'm> Judge<'a, 'm> {
    /// `work` and `size` are the region's.
    pub fn function(&self, function: Function<'m>, work: f64, size: f64) -> Option<Verdict> {
        let heat = Heat::of(self.cx, function);
        heat.is_none_or(|heat| heat.pays(MAX_COST * work, size)).then_some(())?;
        let kept = self.gains(function.duplicate(), heat, DISPATCH_COST, size);
        let targets: Vec<_> = kept.into_iter().map(|(target, _)| target.clone()).collect();
        (!targets.is_empty()).then_some(Verdict { targets, min_trips: None })
    }

    pub fn nest(&self, at: Loop<'_, 'm>, work: f64, size: f64) -> Option<Verdict> {
        let heat = Heat::of_loop(self.cx, self.analysis, at);
        heat.is_none_or(|heat| heat.pays(MAX_COST * work, size)).then_some(())?;
        let bound = marked_callee(self.families, at.insts()).map(|family| self.binding(family));
        if let Some(targets) = bound.filter(|targets| !targets.is_empty()) {
            return Some(Verdict { targets, min_trips: None });
        }
        let copy = Boundary::of(at).function(self.analysis, at);
        let crossing = CROSSING_COST + copy.parameters().iter().map(|_| 1.0).sum::<f64>();
        if let Some(count) = at.header().function().entry_count() {
            crate::ir::weights::set_entry_count(copy, count);
        }
        let kept = self.gains(copy, heat, crossing, size);
        let &(_, saved) = kept.last()?;
        let usual = trial::usual_trips(at);
        let trips = heat::counted_trips(self.cx, self.analysis, at)
            .unwrap_or(at.max_trips().unwrap_or(usual).min(usual).into());
        let is_guarded = at.is_innermost() && at.fixed_trips().is_none() && at.has_exact_count();
        let min_trips =
            (1..).find(|&least| f64::from(least) * (saved + crossing) >= crossing * trips);
        Some(Verdict {
            targets: kept.into_iter().map(|(target, _)| target.clone()).collect(),
            min_trips: min_trips.filter(|&least: &u32| is_guarded && least > 2).map(u64::from),
        })
    }

    fn gains(
        &self,
        specimen: Function<'m>,
        heat: Option<Heat>,
        crossing: f64,
        size: f64,
    ) -> Vec<(&'a Target, f64)> {
        let trial = Trial::new(self.cx, self.machine, specimen);
        let pays = |saved: f64| heat.is_none_or(|heat| heat.pays(saved, size));
        let is_listed = self.cx.options.clone_targets.is_some();
        let price = |target: &Target| trial.price(target) + crossing;
        units::keep(self.machine.arch, self.permitted, is_listed, trial.baseline(), price, pays)
    }

    /// The targets at which a loop can call, and so inline, one version of a marked function.
    fn binding(&self, family: &Family<'m>) -> Vec<Target> {
        let best = |target: &Target| {
            family.versions.iter().position(|own| target.features.contains(own.target.features))
        };
        let is_rare = |target: &Target| {
            self.cx.options.clone_targets.is_none()
                && target.level.is_some_and(|level| self.machine.arch.levels[level].is_rare)
        };
        let mut targets: Vec<Target> = Vec::new();
        for (index, target) in self.permitted.iter().enumerate() {
            let excluded = targets.iter().map(|above| above.features).collect();
            let is_certain =
                family.choice(&Knowledge { present: target.features, excluded }).is_some();
            let below = self.permitted.get(index + 1).filter(|below| !is_rare(below));
            if is_certain && best(target) != below.and_then(best) && !is_rare(target) {
                targets.push(target.clone());
            }
        }
        targets
    }
}
