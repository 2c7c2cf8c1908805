//! Points at the operations that make a loop switch modes in each iteration.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{BlockFlow, Function, Inst, Severity};

use super::super::operation::Operation;
use super::need::Mode;
use crate::ir::{hints, is_raised, names};
use crate::pass::Context;

/// A block that runs in fewer of its loop's iterations is a side path, such as the one that sets `errno`.
const OFTEN: f64 = 0.25;

/// `modes` has, for each block of `flow`, the instructions that need a mode.
pub fn report<'m>(
    cx: &Context<'_, 'm>,
    function: Function<'m>,
    flow: &[BlockFlow<'m>],
    modes: &[Vec<(Inst<'m>, Mode)>],
) {
    if is_raised(function) || !cx.module.wants_remarks(Severity::Missed) {
        return;
    }
    let analysis = cx.host.analyze(function);
    let frequency: HashMap<_, _> = flow.iter().map(|flow| (flow.block, flow.frequency)).collect();
    let mut in_loop: HashMap<_, Vec<(Inst, Mode)>> = HashMap::new();
    for (flow, modes) in flow.iter().zip(modes) {
        let around = std::iter::successors(analysis.loop_of(flow.block), |at| at.parent());
        for at in around.filter(|at| flow.frequency >= OFTEN * frequency[&at.header()]) {
            in_loop.entry(at).or_default().extend(modes);
        }
    }
    // Unrolling and vectorizing copy an operation, and a loop's switch is also one of the loops around it.
    let (mut places, mut explained) = (HashSet::new(), HashSet::new());
    for at in analysis.loops().into_iter().rev() {
        let all = in_loop.remove(&at).unwrap_or_default();
        let is_staged = hints::has(&at.hints(), names::STAGED_LOOP.text);
        let found = odd_one(&all).filter(|_| !is_staged && !explained.contains(&at));
        if is_staged || found.is_some() {
            explained.extend(std::iter::successors(Some(at), |at| at.parent()));
        }
        if let Some((inst, own, other)) = found.filter(|row| places.insert(row.0.metadata("dbg"))) {
            let what = match (Operation::of(inst), inst.callee()) {
                (Some(_), _) => "this operation".to_owned(),
                (None, Some(callee)) => format!("this call of `{}`", callee.name()),
                (None, None) => "this call".to_owned(),
            };
            let [own, other] = [own, other].map(describe);
            let message = format!(
                "the loop switches rounding modes in each iteration: {what} needs {own}, and others need {other}"
            );
            inst.report(Severity::Missed, &message);
        }
    }
}

/// An instruction of the dynamic mode, or else of the rarest, with that mode and another.
fn odd_one<'m>(all: &[(Inst<'m>, Mode)]) -> Option<(Inst<'m>, Mode, Mode)> {
    let mut counts: HashMap<Mode, usize> = HashMap::new();
    all.iter().for_each(|&(_, mode)| *counts.entry(mode).or_default() += 1);
    let &(inst, own) = all.iter().min_by_key(|(_, mode)| (mode.is_some(), counts[mode]))?;
    all.iter().find(|row| row.1 != own).map(|&(_, other)| (inst, own, other))
}

fn describe(mode: Mode) -> String {
    match mode {
        None => "the dynamic mode".to_owned(),
        // The operations of one direction may have been turned into the other's.
        Some(mode) if mode.mirrored() != mode => "a directed mode".to_owned(),
        Some(mode) => format!("the mode {}", mode.name()),
    }
}
