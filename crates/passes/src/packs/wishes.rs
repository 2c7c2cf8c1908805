//! What cloning needs to know about builtins: which features would lower them better.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst};
use tailor_model::features::FeatureSet;
use tailor_model::target::Target;

use super::{Entry, carriers};
use crate::arch::Machine;
use crate::ir::{Facts, names};
use crate::pass::{Context, Pass, When};

pub const FORGET: Pass = Pass {
    name: "tailor-forget-builtins",
    about: "Remove the notes that builtins left for cloning",
    when: When::Always,
    run: |cx| {
        if Entry::all(cx).next().is_some() {
            for function in cx.module.definitions() {
                function.remove_fact(names::LOWERED);
                function.remove_fact(names::WANTED);
            }
        }
    },
};

/// The targets at which the builtins that a function calls have better lowerings.
pub struct Wishes {
    /// The first such builtin.
    pub builtin: &'static str,
    /// One for each better lowering.
    each: Vec<Target>,
    /// The best for every builtin together.
    best: Target,
}

impl Wishes {
    /// Before inlining, `through_calls` also counts the builtins of the function's callees.
    pub fn of<'m>(
        cx: &Context<'_, 'm>,
        machine: &Machine,
        function: Function<'m>,
        through_calls: bool,
    ) -> Option<Self> {
        let carriers = Some(carriers(cx)).filter(|found| !found.is_empty())?;
        let callees = callees(function, through_calls);
        let (own, refused) = (cx.platform().enabled_in(function), machine.refused_by(function));
        let (mut builtin, mut each, mut best) = (None, Vec::new(), Vec::new());
        for (_, entry) in carriers.iter().filter(|(carrier, _)| callees.contains(carrier)) {
            let lowerings = entry.builtin.lowerings_on(machine.arch.name).map(|(_, found)| found);
            let better =
                lowerings.take_while(|found| found.features.iter().any(|name| !own.contains(name)));
            let targets: Vec<_> = better
                .filter(|lowering| lowering.is_detectable(machine.arch))
                .filter_map(|lowering| target(machine, &lowering.features))
                .filter(|target| (target.features & refused).is_empty())
                .collect();
            if let Some(first) = targets.first() {
                builtin.get_or_insert(entry.builtin.name.as_str());
                best.extend(first.name.split('+').map(str::to_owned));
            }
            each.extend(targets);
        }
        Some(Self { builtin: builtin?, each, best: target(machine, &best)? })
    }

    /// Whether a target lowers some builtin better.
    pub fn are_met_by(&self, target: &Target) -> bool {
        self.each.iter().any(|wish| target.features.contains(wish.features))
    }

    /// Adds the targets for builtins to some levels. Each level also gets a twin with the best
    /// lowerings, so that no CPU has to choose between those and its vectors.
    pub fn extend(&self, machine: &Machine, targets: &mut Vec<Target>) {
        let twin = |level: &Target| {
            let lacked = self.best.name.split('+');
            let lacked = lacked.filter(|name| {
                machine.queried(name).is_none_or(|set| !level.features.contains(set))
            });
            let name =
                [level.name.as_str()].into_iter().chain(lacked).collect::<Vec<_>>().join("+");
            machine.targets([name]).ok()?.pop()
        };
        let twins: Vec<_> = targets.iter().filter_map(twin).collect();
        for new in twins.iter().chain([&self.best]).chain(&self.each) {
            if targets.iter().all(|old| old.features != new.features) {
                targets.push(new.clone());
            }
        }
    }

    /// Keeps later passes from giving the function a clone that would hide its best lowerings.
    pub fn insist(&self, machine: &Machine, function: Function) {
        function.set_fact(names::WANTED, &machine.arch.spell(self.best.features));
    }
}

/// The features that any further clone of a function must have.
pub fn wanted_by(machine: &Machine, function: Function) -> FeatureSet {
    function.fact(names::WANTED).and_then(|text| machine.arch.read(&text)).unwrap_or_default()
}

/// The target that has these features, under a short name.
fn target(machine: &Machine, features: &[String]) -> Option<Target> {
    let set = features.iter().map(|name| machine.queried(name)).collect::<Option<_>>()?;
    let arch = machine.arch;
    let level = arch.level_of(set).filter(|&level| level > 0);
    let covered = level.map(|level| arch.level_features(level)).unwrap_or_default();
    let rest = arch.names(arch.set_of(features) - covered);
    let names: Vec<_> =
        level.map(|level| arch.levels[level].name).into_iter().chain(rest).collect();
    machine.targets([names.join("+")]).ok()?.pop()
}

fn callees(function: Function, through_calls: bool) -> HashSet<Function> {
    let (mut open, mut found) = (vec![function], HashSet::new());
    while let Some(caller) = open.pop() {
        open.extend(
            caller
                .calls()
                .filter_map(Inst::callee)
                .filter(|&callee| found.insert(callee) && through_calls),
        );
    }
    found
}

pub fn note_lowering(caller: Function, entry: Entry, index: usize) {
    let (noted, new) = (lowered(caller), format!("{}:{index}", entry.carrier_name()));
    if !noted.contains(&new) {
        caller.set_fact(names::LOWERED, &[noted, vec![new]].concat());
    }
}

fn lowered(function: Function) -> Vec<String> {
    function.fact(names::LOWERED).unwrap_or_default()
}

/// Whether a version has a lowering that a lower one lacks. More features never choose a worse one.
pub fn has_better_lowering(version: Function, lower: Function) -> bool {
    let theirs = lowered(lower);
    lowered(version).iter().any(|own| !theirs.contains(own))
}
