//! What to clone of an unmarked function, and for which targets.

use tailor_llvm::{Block, Function, Inst, Loop, Severity};
use tailor_model::options::CloneMode;
use tailor_model::target::Target;

use super::candidate::{Judge, Verdict};
use super::heat::Heat;
use super::survey::{self, Surveyor};
use super::units::Region;
use super::{gain, obstacle, targets};
use crate::arch::Machine;
use crate::family::Families;
use crate::ir::{self, Facts, Named, is_cloned, names, settings};
use crate::packs::Wishes;
use crate::pass::Context;
use crate::{abi, fp, queries};

const NO_PROMISE: &str = "nothing in it would run faster on a better target";
const NO_HEAT: &str = "the profile shows little time in it";
const WIDE: &str = "its clones would have to take its wide vectors through memory";
const IS_VERSION: &str = "-fclone-reparse has made its versions";
pub const NO_GAIN: &str = "its clones gained nothing";

/// Whether automatic cloning has yet to decide about this definition.
pub fn is_open(function: Function) -> bool {
    ir::is_emitted(*function)
        && (!is_cloned(function) || function.has_fact(names::PARSED_BODY))
        && !function.has_fact(names::SETTLED)
        && !function.has_fact(names::HAS_CLONED_LOOPS)
        && !function.is_under(names::RESERVED)
}

/// Why speed is not worth a copy of this function.
pub fn wants_no_speed(cx: &Context, function: Function) -> Option<&'static str> {
    let has = |name| function.attributes().has(name);
    let is_cold = |call: Inst| {
        call.attributes().has("cold") || call.callee().is_some_and(|it| it.attributes().has("cold"))
    };
    // LLVM makes a function cold for one such call on each path, and takes a write to `stderr` for
    // one. Where the source says so, clang also optimizes for size.
    let is_inferred = || !has("optsize") && function.calls().any(is_cold);
    if has("optnone") {
        Some("it is not optimized")
    } else if (has("cold") && !is_inferred()) || function.entry_count() == Some(0) {
        Some("it is cold")
    } else if (has("optsize") || has("minsize")) && cx.size_level() == 0 {
        Some("it is optimized for size")
    } else {
        None
    }
}

pub enum Plan<'m> {
    Whole(WholePlan),
    Loops {
        cloned: Vec<LoopPlan<'m>>,
        /// The place of each loop that might have gained too, and what hinders it.
        hindered: Vec<(Inst<'m>, &'static str)>,
    },
}

pub struct WholePlan {
    /// A phrase that follows "because".
    pub reason: String,
    pub targets: Vec<Target>,
    pub wishes: Option<Wishes>,
    /// Otherwise `prune` has the last word.
    pub is_final: bool,
}

pub struct LoopPlan<'m> {
    pub header: Block<'m>,
    pub reason: String,
    pub verdict: Verdict,
}

pub struct Planner<'a, 'm> {
    pub cx: &'a Context<'a, 'm>,
    pub machine: &'a Machine,
    pub families: &'a Families<'m>,
    pub defaults: &'a [Target],
}

impl<'m> Planner<'_, 'm> {
    /// The plan, or why nothing of the function is cloned.
    pub fn plan(&self, function: Function<'m>) -> Result<Plan<'m>, &'static str> {
        let Self { cx, machine, .. } = *self;
        let permitted = targets::permitted(machine, function, self.defaults);
        let is_listed = cx.options.clone_targets.is_some();
        let wishes = Wishes::of(cx, machine, function, false).filter(|wishes| {
            !is_listed || permitted.iter().any(|target| wishes.are_met_by(target))
        });
        if permitted.is_empty() && wishes.is_none() {
            return Err("its own target leaves nothing to add");
        }
        if cx.clone_mode() == CloneMode::Auto {
            wants_no_speed(cx, function).map_or(Ok(()), Err)?;
            // Later passes shape such a function as a whole, and differently for each target.
            let is_one_unit = wishes.is_some()
                || queries::has_any(cx, function)
                || settings::of(function).is_some()
                || fp::has_constant_mode(function);
            if !is_one_unit {
                return self.by_trial(function, &permitted);
            }
        }
        if is_cloned(function) {
            return Err(IS_VERSION);
        }
        self.as_one_unit(function, permitted, wishes).map(Plan::Whole)
    }

    /// The places that promise a gain and cannot have it, each with its cause and its work.
    pub fn misses(&self, function: Function<'m>) -> Vec<(Inst<'m>, &'static str, f64)> {
        let Self { cx, machine, .. } = *self;
        let permitted = targets::permitted(machine, function, self.defaults);
        if permitted.is_empty() {
            return Vec::new();
        }
        let overall = (cx.clone_mode() == CloneMode::Marked)
            .then_some("automatic cloning is off")
            .or_else(|| wants_no_speed(cx, function))
            .or_else(|| obstacle::to_any_part(machine, function));
        self.with_survey(function, &permitted, |root, loops, _| {
            let miss = |region: &Region| {
                Some((
                    loops[region.index?].back_branch(),
                    overall.or(region.obstacle)?,
                    region.work,
                ))
            };
            let promising = || root.inner.iter().filter(|it| it.reason().is_some()).collect();
            overall
                .map_or_else(|| root.hindered(), |_| promising())
                .into_iter()
                .filter_map(miss)
                .collect()
        })
    }

    fn is_wide(&self, function: Function<'m>) -> bool {
        abi::is_wide(self.machine, self.cx.module, function.signature())
    }

    fn with_survey<T>(
        &self,
        function: Function<'m>,
        permitted: &[Target],
        then: impl FnOnce(Region, &[Loop<'_, 'm>], Judge<'_, 'm>) -> T,
    ) -> T {
        let Self { cx, machine, families, .. } = *self;
        let savings = survey::savings(cx, machine, function, permitted);
        let analysis = &cx.host.analyze(function);
        let loops = analysis.loops();
        let region = Surveyor { cx, machine, families, analysis, function, savings }.survey(&loops);
        then(region, &loops, Judge { cx, machine, families, analysis, permitted })
    }

    fn by_trial(
        &self,
        function: Function<'m>,
        permitted: &[Target],
    ) -> Result<Plan<'m>, &'static str> {
        obstacle::to_any_part(self.machine, function).map_or(Ok(()), Err)?;
        self.with_survey(function, permitted, |mut root, loops, judge| {
            root.obstacle = root.obstacle.or(self.is_wide(function).then_some(WIDE));
            root.obstacle = root.obstacle.or(is_cloned(function).then_some(IS_VERSION));
            let chosen = root.choose(&mut |region| match region.index {
                Some(index) => judge.nest(loops[index], region.work, region.size),
                None => judge.function(function, region.work, region.size),
            });
            let mut cloned = Vec::new();
            for (region, verdict) in chosen {
                let reason = region.reason().unwrap_or_default().to_owned();
                let Some(index) = region.index else {
                    let targets = verdict.targets;
                    return Ok(Plan::Whole(WholePlan {
                        reason,
                        targets,
                        wishes: None,
                        is_final: true,
                    }));
                };
                cloned.push(LoopPlan { header: loops[index].header(), reason, verdict });
            }
            let hindered = root.hindered();
            if cloned.is_empty() {
                return Err(match hindered.first().and_then(|region| region.obstacle) {
                    Some(obstacle) => obstacle,
                    None if root.reason().is_none() => self.why_no_promise(function),
                    None if Heat::of(self.cx, function).is_some() => NO_HEAT,
                    None => NO_GAIN,
                });
            }
            let place =
                |region: &Region| Some((loops[region.index?].back_branch(), region.obstacle?));
            Ok(Plan::Loops { cloned, hindered: hindered.into_iter().filter_map(place).collect() })
        })
    }

    fn why_no_promise(&self, function: Function<'m>) -> &'static str {
        // Looking takes long, and only a remark would tell.
        let is_read = self.cx.module.wants_remarks(Severity::Missed);
        is_read
            .then(|| obstacle::to_same_bits(self.cx, self.machine, function))
            .flatten()
            .unwrap_or(NO_PROMISE)
    }

    fn as_one_unit(
        &self,
        function: Function<'m>,
        permitted: Vec<Target>,
        wishes: Option<Wishes>,
    ) -> Result<WholePlan, &'static str> {
        let Self { cx, machine, .. } = *self;
        let is_final = cx.clone_mode() == CloneMode::All;
        let selection = if is_final {
            Ok(("-fclone=all asks for it".to_owned(), permitted.clone()))
        } else if self.is_wide(function) {
            return Err(WIDE);
        } else {
            self.worth_trying(function, &permitted)
        };
        let (reason, mut targets) = match &wishes {
            Some(Wishes { builtin, .. }) => (
                format!("it calls '{builtin}', which has a better lowering there"),
                selection.map(|(_, targets)| targets).unwrap_or_default(),
            ),
            None => selection?,
        };
        obstacle::unless_marked(cx, machine, function).map_or(Ok(()), Err)?;
        match &wishes {
            Some(wishes) if cx.options.clone_targets.is_some() => {
                let is_wanted =
                    |target: &Target| targets.contains(target) || wishes.are_met_by(target);
                targets = permitted.into_iter().filter(is_wanted).collect();
            }
            Some(wishes) => wishes.extend(machine, &mut targets),
            None => {}
        }
        Ok(WholePlan { reason, targets, wishes, is_final })
    }

    /// Why a whole function may gain, and the targets to make clones for until `prune` can tell.
    fn worth_trying(
        &self,
        function: Function<'m>,
        permitted: &[Target],
    ) -> Result<(String, Vec<Target>), &'static str> {
        let Self { cx, machine, .. } = *self;
        let root = self.with_survey(function, permitted, |root, _, _| root);
        if Heat::of(cx, function).is_some_and(|heat| !heat.pays(root.work, root.size)) {
            return Err(NO_HEAT);
        }
        let reason = root.reason().ok_or(NO_PROMISE)?.to_owned();
        let is_wanted = |target: &&Target| {
            cx.options.clone_targets.is_some()
                || target.level.is_none_or(|level| !machine.arch.levels[level].is_rare)
                || gain::as_it_stands(cx, machine, function, target).is_large()
        };
        Ok((reason, permitted.iter().filter(is_wanted).cloned().collect()))
    }
}
