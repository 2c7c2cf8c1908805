//! Moves dispatch out of hot loops, by cloning the functions that hold them.
//!
//! Such a function gains nothing itself, so it is copied after vectorizing, and only for the
//! targets at which the functions that it calls kept a clone.

use std::collections::{BTreeSet, HashMap};

use tailor_llvm::Function;
use tailor_model::target::Target;

use super::gain::{self, DISPATCH_COST};
use super::heat::Heat;
use super::{automatic, obstacle, targets};
use crate::abi;
use crate::arch::Machine;
use crate::family::{Family, may_bypass};
use crate::ir::{is_cloned, readable};
use crate::pass::Context;

/// How many calls up from a cloned function the search for a loop goes.
const MAX_DEPTH: usize = 3;

/// A caller must save this many dispatches a call, which only a loop does, to be cloned for it.
const MIN_CROSSINGS: f64 = 8.0;

/// A larger function than this is not copied to spare it dispatch.
const MAX_CALLER_SIZE: f64 = 150.0;

/// A loop-free function between the loop and the clone is copied only up to this size.
const MAX_LINK_SIZE: f64 = 100.0;

/// Dispatch to a larger function than this is left where it is.
const MAX_CALLEE_SIZE: f64 = 120.0;

/// What one call of a function leads to.
#[derive(Clone, Default)]
struct Reach<'m> {
    crossings: f64,
    /// Whether one of the dispatchers leads to a function without loops, which returns at once.
    has_leaf: bool,
    /// Indexes into the default targets.
    targets: BTreeSet<usize>,
    /// The callees on the way, in the order of their calls.
    through: Vec<Function<'m>>,
}

struct Hoister<'c, 'm> {
    cx: &'c Context<'c, 'm>,
    machine: &'c Machine,
    defaults: Vec<Target>,
    /// For each entry, the body that has its original code and the targets that it has or will have.
    families: HashMap<Function<'m>, (Function<'m>, Vec<Target>)>,
    additions: Vec<Addition<'m>>,
    /// The uncloned functions through which a call reaches a dispatcher.
    links: HashMap<Function<'m>, Reach<'m>>,
}

/// Further versions for a function.
pub struct Addition<'m> {
    pub function: Function<'m>,
    pub targets: Vec<Target>,
    pub reason: String,
}

pub fn plan<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    families: &[Family<'m>],
) -> Vec<Addition<'m>> {
    let mut frontier: Vec<_> = families.iter().map(|family| family.entry).collect();
    let summary = |family: &Family<'m>| {
        let targets = family.versions.iter().map(|version| version.target.clone());
        (family.entry, (family.fallback, targets.collect()))
    };
    let mut hoister = Hoister {
        cx,
        machine,
        defaults: machine.default_targets(cx.options).unwrap_or_default(),
        families: families.iter().map(summary).collect(),
        additions: Vec::new(),
        links: HashMap::new(),
    };
    let order = cx.module.definitions();
    for _ in 0..MAX_DEPTH {
        let sites = frontier.iter().flat_map(|callee| callee.call_sites());
        let callers: std::collections::HashSet<_> = sites.map(|call| call.function()).collect();
        frontier = order
            .iter()
            .copied()
            .filter(|caller| callers.contains(caller) && hoister.visit(*caller))
            .collect();
    }
    hoister.additions
}

impl<'m> Hoister<'_, 'm> {
    /// Plans clones of a caller or notes it as a link, and says whether its own callers may now gain.
    fn visit(&mut self, caller: Function<'m>) -> bool {
        if !self.may_clone(caller) {
            return false;
        }
        let (reach, size) = (self.reach(caller), gain::size(caller));
        let Some(&callee) = reach.through.first() else { return false };
        let saved = reach.crossings * DISPATCH_COST;
        let is_worth_it =
            Heat::of(self.cx, caller).map_or(saved >= size, |heat| heat.pays(saved, size));
        if reach.crossings >= MIN_CROSSINGS && is_worth_it && size <= MAX_CALLER_SIZE {
            self.clone_along(caller, &reach, &format!("it calls '{}' in a loop", readable(callee)));
            return true;
        }
        let is_link =
            reach.has_leaf && size <= MAX_LINK_SIZE && !self.families.contains_key(&caller);
        if is_link {
            self.links.insert(caller, reach);
        }
        is_link
    }

    fn may_clone(&self, function: Function<'m>) -> bool {
        let is_wide = abi::is_wide(self.machine, self.cx.module, function.signature())
            || function.calls().any(|call| abi::is_wide_call(self.machine, call));
        automatic::is_open(function)
            && !is_cloned(function)
            && !is_wide
            && automatic::wants_no_speed(self.cx, function).is_none()
            && obstacle::unless_marked(self.cx, self.machine, function).is_none()
    }

    fn reach(&self, caller: Function<'m>) -> Reach<'m> {
        let analysis = self.cx.host.analyze(caller);
        let mut reach = Reach::default();
        for call in caller.calls() {
            let Some(callee) =
                call.callee().filter(|&callee| callee != caller && may_bypass(callee))
            else {
                continue;
            };
            let Some(below) = self
                .families
                .get(&callee)
                .map(|(fallback, targets)| self.dispatch_of(*fallback, targets))
                .or_else(|| self.links.get(&callee).cloned())
            else {
                continue;
            };
            // A callee with loops that only some iterations call is a refill or a slow path.
            let frequency = analysis.frequency(call.block());
            let is_occasional = analysis
                .loop_of(call.block())
                .is_some_and(|at| frequency < 0.6 * analysis.frequency(at.header()));
            if !below.targets.is_empty() && (below.has_leaf || !is_occasional) {
                reach.crossings += frequency * below.crossings;
                reach.has_leaf |= below.has_leaf;
                reach.targets.extend(below.targets);
                reach.through.push(callee);
            }
        }
        reach
    }

    fn dispatch_of(&self, fallback: Function<'m>, targets: &[Target]) -> Reach<'m> {
        let index =
            |target: &Target| self.defaults.iter().position(|known| known.name == target.name);
        // Beside a long call, the dispatcher's few cycles do not show.
        let is_short = gain::size(fallback) <= MAX_CALLEE_SIZE;
        Reach {
            crossings: if is_short { 1.0 } else { 0.0 },
            has_leaf: is_short && self.cx.host.analyze(fallback).loops().is_empty(),
            targets: targets.iter().filter_map(index).collect(),
            through: Vec::new(),
        }
    }

    /// Plans for a function, and the links below it, a version for each target that it reaches.
    fn clone_along(&mut self, function: Function<'m>, reach: &Reach<'m>, reason: &str) {
        self.links.remove(&function);
        let (_, own) = self.families.entry(function).or_insert((function, Vec::new()));
        let wanted: Vec<_> =
            reach.targets.iter().map(|&index| self.defaults[index].clone()).collect();
        let mut targets = targets::permitted(self.machine, function, &wanted);
        targets.retain(|target| own.iter().all(|known| known.name != target.name));
        own.extend(targets.iter().cloned());
        self.additions.push(Addition { function, targets, reason: reason.to_owned() });
        for &callee in &reach.through {
            if let Some(below) = self.links.remove(&callee) {
                let leaf = readable(below.through[0]);
                self.clone_along(callee, &below, &format!("it lies between a loop and '{leaf}'"));
            }
        }
    }
}
