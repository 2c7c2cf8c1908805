//! Places the switches of rounding mode that a function's operations and calls need.

use std::collections::HashMap;

use tailor_llvm::{BlockFlow, Builder, Function, Inst, Opcode, Value};
use tailor_model::fp::placement::{Problem, UNBREAKABLE};
use tailor_model::fp::{Op, Rounding};

use super::super::operation::Emitter;
use super::super::{calls, carrier};
use super::need::{self, DYNAMIC, Mode, Need, is_directed};
use super::target::{Switches, Target};
use super::{mirror, remarks};
use crate::pass::Context;

/// The instructions of one block that need a mode.
type Needs<'m> = Vec<(Inst<'m>, Need)>;

/// Inserts the switches, and returns what a call of the function then needs.
pub fn place<'m>(
    cx: &Context<'_, 'm>,
    function: Function<'m>,
    target: &dyn Target,
    summaries: &HashMap<Function<'m>, Need>,
) -> Need {
    let of_block = |block: tailor_llvm::Block<'m>| -> Needs<'m> {
        block
            .insts()
            .map(|inst| (inst, need::of(inst, summaries)))
            .filter(|&(_, need)| need != Need::Nothing)
            .collect()
    };
    let needs: Vec<Needs> = function.blocks().map(of_block).collect();
    if !needs.iter().flatten().any(|(_, need)| need.is_static()) {
        // The linker may choose a copy that was compiled for another target.
        let is_final = function.is_local()
            || (function.is_dso_local()
                && function.linkage() == tailor_llvm::Linkage::LLVMExternalLinkage);
        return if is_final && needs.iter().all(Vec::is_empty) { Need::Nothing } else { DYNAMIC };
    }
    let for_library = needs
        .iter()
        .flatten()
        .any(|&(inst, need)| need.is_static() && runs_library_code(inst, target));
    let flow = function.flow();
    let direction = preferred_direction(&flow, &needs);
    let mut opposed = Vec::new();
    let mut modes: Vec<_> =
        needs.into_iter().map(|needs| choose_directions(needs, direction, &mut opposed)).collect();
    let mirrored = mirror::all(function, &opposed);
    for block in &mut modes {
        let now = |&(inst, mode): &(Inst<'m>, Mode)| {
            let insts = mirrored.get(&inst).cloned().unwrap_or_else(|| vec![inst]);
            insts.into_iter().map(move |inst| (inst, mode))
        };
        *block = block.iter().flat_map(now).collect();
    }

    let mut all = modes.iter().flatten().map(|&(_, mode)| mode);
    let only = all.next().filter(|&first| all.all(|mode| mode == first));
    if let Some(mode) = only.filter(|_| !for_library && callers_can_switch(function, summaries)) {
        return Need::Exactly(mode);
    }
    remarks::report(cx, function, &flow, &modes);
    Switcher::new(function, target, for_library).insert(&flow, &modes);
    DYNAMIC
}

fn runs_library_code(inst: Inst, target: &dyn Target) -> bool {
    let Some(operation) = carrier::read(inst) else { return calls::env_of(inst).is_some() };
    let is_instruction = match operation.op {
        Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt | Op::Narrow | Op::Other(_) => true,
        Op::FromSigned | Op::FromUnsigned => {
            operation.operands[0].ty().scalar().int_bits() <= Some(64)
        }
        Op::Fma => operation.formats().all(|format| target.has_fma(format)),
        _ => false,
    };
    !is_instruction || operation.formats().any(|format| format.bits() > 64)
}

/// Whether the function can be entered in the mode that it needs, and its callers may gain by that.
fn callers_can_switch<'m>(function: Function<'m>, lowered: &HashMap<Function<'m>, Need>) -> bool {
    let sites = function.call_sites();
    let is_plain_call = |call: &Inst| {
        call.opcode() == Opcode::LLVMCall && !call.is_must_tail() && calls::env_of(*call).is_none()
    };
    let ends_caller =
        |call: &Inst| call.next().is_some_and(|next| next.opcode() == Opcode::LLVMRet);
    let leaves_itself =
        function.blocks().any(|block| !block.has_plain_edges() && !block.successors().is_empty());
    function.is_local()
        && function.users().len() == sites.len()
        && sites.iter().all(is_plain_call)
        && !sites.iter().all(ends_caller)
        && !leaves_itself
        && !sites.iter().any(|call| lowered.contains_key(&call.function()))
}

/// The directed mode that serves the most operations as they stand.
fn preferred_direction(flow: &[BlockFlow], needs: &[Needs]) -> Rounding {
    let weight = |wanted: Need| -> f64 {
        flow.iter()
            .zip(needs)
            .map(|(flow, needs)| {
                flow.frequency * needs.iter().filter(|need| need.1 == wanted).count() as f64
            })
            .sum()
    };
    let score = |mode| (weight(Need::Exactly(Some(mode))), weight(Need::Directed(mode)));
    if score(Rounding::Downward) > score(Rounding::Upward) {
        Rounding::Downward
    } else {
        Rounding::Upward
    }
}

/// Gives each operation that either directed mode can serve the one that its neighbours need.
/// Those that it is the wrong one for go into `opposed`.
fn choose_directions<'m>(
    needs: Needs<'m>,
    preferred: Rounding,
    opposed: &mut Vec<Inst<'m>>,
) -> Vec<(Inst<'m>, Mode)> {
    let directed = |need: Need| match need {
        Need::Exactly(mode) => mode.filter(|&mode| is_directed(mode)),
        _ => None,
    };
    let mut modes = Vec::new();
    let mut previous = None;
    for run in needs.split_inclusive(|(_, need)| matches!(need, Need::Exactly(_))) {
        let next = run.last().and_then(|&(_, need)| directed(need));
        let direction = previous.or(next).unwrap_or(preferred);
        modes.extend(run.iter().map(|&(inst, need)| match need {
            Need::Exactly(mode) => (inst, mode),
            Need::Directed(mode) if mode != direction => {
                opposed.push(inst);
                (inst, Some(direction))
            }
            _ => (inst, Some(direction)),
        }));
        previous = next;
    }
    modes
}

struct Switcher<'a, 'm> {
    target: &'a dyn Target,
    switches: Switches<'m>,
    /// Holds the program's mode while another is in force.
    saved: Value<'m>,
}

impl<'a, 'm> Switcher<'a, 'm> {
    fn new(function: Function<'m>, target: &'a dyn Target, for_library: bool) -> Self {
        let builder = Builder::before(function.insts().next().expect("a definition has a body"));
        let [scratch, saved] = [(); 2].map(|()| builder.alloca(function.module().int(32)).into());
        Self { target, switches: Switches { scratch, for_library }, saved }
    }

    fn switch(&self, before: Inst<'m>, from: Mode, to: Mode) {
        if from == to {
            return;
        }
        let emitter = Emitter::before(before);
        let word = emitter.module.int(32);
        let mode = match to {
            Some(mode) => word.constant(self.target.encode(mode).into()),
            None => emitter.builder.load(word, self.saved).into(),
        };
        if let Some(old) = self.target.switch(&emitter, &self.switches, mode, from.is_none()) {
            emitter.builder.store(old, self.saved);
        }
    }

    fn insert(&self, flow: &[BlockFlow<'m>], modes: &[Vec<(Inst<'m>, Mode)>]) {
        let index: HashMap<_, _> =
            flow.iter().enumerate().map(|(index, flow)| (flow.block, index)).collect();
        let ends = solve(flow, modes, &index);
        for ((flow, modes), &(entry, exit)) in flow.iter().zip(modes).zip(&ends) {
            let mut current = entry;
            for &(inst, mode) in modes {
                self.switch(inst, current, mode);
                current = mode;
            }
            self.switch(flow.block.terminator().expect("a block ends"), current, exit);
            for (edge, (successor, _)) in flow.edges.iter().enumerate() {
                let wanted = ends[index[successor]].0;
                if wanted != exit {
                    let between = flow.block.insert_block_on_edge(edge);
                    self.switch(between.terminator().expect("a block ends"), exit, wanted);
                }
            }
        }
    }
}

/// The mode at the entry and at the exit of each block.
fn solve<'m>(
    flow: &[BlockFlow<'m>],
    modes: &[Vec<(Inst<'m>, Mode)>],
    index: &HashMap<tailor_llvm::Block<'m>, usize>,
) -> Vec<(Mode, Mode)> {
    #[allow(
        clippy::cast_possible_truncation,
        clippy::cast_sign_loss,
        reason = "frequencies are positive, and this caps them"
    )]
    let cost = |frequency: f64| 2 * u128::from((frequency * 1024.0) as u64) + 2;
    let mut problem = Problem::default();
    let mut points = Vec::new();
    for (position, (flow, modes)) in flow.iter().zip(modes).enumerate() {
        let never_ends =
            flow.block.terminator().is_some_and(|end| end.opcode() == Opcode::LLVMUnreachable);
        let entry = problem.point((position == 0).then_some(None));
        let exit = problem.point((!flow.block.has_plain_edges() && !never_ends).then_some(None));
        match modes.first().zip(modes.last()) {
            Some((&(_, first), &(_, last))) => {
                let (first, last) = (problem.point(Some(first)), problem.point(Some(last)));
                problem.connect(entry, first, cost(flow.frequency));
                problem.connect(last, exit, cost(flow.frequency));
            }
            None if flow.block.first_insertion_point().is_none() => {
                problem.connect(entry, exit, UNBREAKABLE)
            }
            None => problem.connect(entry, exit, cost(flow.frequency)),
        }
        points.push((entry, exit));
    }
    for (flow, &(_, exit)) in flow.iter().zip(&points) {
        for (successor, frequency) in &flow.edges {
            // A switch on an edge needs a new block, so it loses a tie.
            let cost =
                if flow.block.has_plain_edges() { cost(*frequency) + 1 } else { UNBREAKABLE };
            problem.connect(exit, points[index[successor]].0, cost);
        }
    }
    let modes = problem.solve(None);
    points.into_iter().map(|(entry, exit)| (modes[entry], modes[exit])).collect()
}
