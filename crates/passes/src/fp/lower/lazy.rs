//! Delays each of the program's own `fesetround` calls until something depends on the mode, and drops it if nothing does.
//!
//! Interval libraries save, set and restore the mode around each operation. Once those are inlined, most of the calls
//! undo each other.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Block, Builder, Function, Inst, Opcode, Value};

use super::super::calls;
use super::need::{self, Need};

#[derive(Clone, Copy, Default, PartialEq)]
struct State<'m> {
    /// The mode that the program takes to be in force.
    wanted: Option<Value<'m>>,
    /// The mode of the last call that is really made. `fegetround` does not tell this, since x86 has two modes.
    set: Option<Value<'m>>,
    /// The program has asked for a mode since then.
    is_pending: bool,
}

struct Delay<'a, 'm> {
    setter: Function<'m>,
    summaries: &'a HashMap<Function<'m>, Need>,
    /// With any but these numbers and those that it has read, a call may fail and leave the mode as it was.
    valid: &'a [u64],
    read: HashSet<Value<'m>>,
}

/// `valid` has the values of `<fenv.h>`'s modes.
pub fn run<'m>(function: Function<'m>, valid: &[u64], summaries: &HashMap<Function<'m>, Need>) {
    let setter =
        function.calls().find(|&call| is_call_of(call, "fesetround", 1)).and_then(Inst::callee);
    let may_know_library = !["no-builtins", "no-builtin-fesetround", "optnone"]
        .iter()
        .any(|name| function.attributes().has(name));
    let Some(setter) = setter.filter(|_| may_know_library && !valid.is_empty()) else { return };
    let mut delay = Delay { setter, summaries, valid, read: HashSet::new() };
    let (order, mut at_end, mut joins) =
        (reverse_post_order(function), HashMap::new(), HashSet::new());
    for &block in &order {
        let mut arriving = block.predecessors().into_iter().map(|from| at_end.get(&from).copied());
        let first = arriving.next().flatten();
        let agreed = first.filter(|_| arriving.all(|other| other == first));
        joins.extend(agreed.is_none().then_some(block));
        let insts: Vec<Inst> = block.insts().collect();
        let end = insts
            .into_iter()
            .fold(agreed.unwrap_or_default(), |state, inst| delay.step(state, inst));
        at_end.insert(block, end);
    }
    for block in order.into_iter().filter(|block| delay.is_due(at_end[block])) {
        for (edge, _) in block.successors().iter().enumerate().filter(|(_, to)| joins.contains(to))
        {
            let between = block.insert_block_on_edge(edge);
            delay.catch_up(at_end[&block], between.terminator().expect("a block ends"));
        }
    }
}

fn is_call_of(call: Inst, name: &str, arguments: usize) -> bool {
    let is_int = |ty: tailor_llvm::Type| ty.int_bits() == Some(32);
    call.opcode() == Opcode::LLVMCall
        && calls::external_name(call).is_some_and(|found| found == name)
        && !call.is_must_tail()
        && is_int(call.ty())
        && call.arguments().len() == arguments
        && call.arguments().iter().all(|argument| is_int(argument.ty()))
}

impl<'m> Delay<'_, 'm> {
    fn step(&mut self, state: State<'m>, inst: Inst<'m>) -> State<'m> {
        if is_call_of(inst, "fegetround", 0) {
            match state.wanted {
                Some(mode) => inst.replace_with(mode),
                None => _ = self.read.insert(inst.into()),
            }
            return State { wanted: state.wanted.or(Some(inst.into())), ..state };
        }
        if is_call_of(inst, "fesetround", 1)
            && let mode = inst.operand(0)
            && (self.read.contains(&mode)
                || mode.as_u64().is_some_and(|number| self.valid.contains(&number)))
        {
            inst.replace_with(inst.ty().zero());
            return State { wanted: Some(mode), is_pending: true, ..state };
        }
        let leaves = inst.next().is_none() && !inst.block().has_plain_edges();
        if !leaves && need::of(inst, self.summaries) == Need::Nothing {
            return state;
        }
        let state = self.catch_up(state, inst);
        if inst.is_call() && calls::may_change_modes(inst) { State::default() } else { state }
    }

    fn is_due(&self, state: State<'m>) -> bool {
        state.is_pending && state.wanted != state.set
    }

    fn catch_up(&self, state: State<'m>, before: Inst<'m>) -> State<'m> {
        match state.wanted.filter(|_| self.is_due(state)) {
            Some(mode) => {
                Builder::before(before).call(self.setter, &[mode]);
                State { set: Some(mode), is_pending: false, ..state }
            }
            None => State { is_pending: false, ..state },
        }
    }
}

fn reverse_post_order(function: Function<'_>) -> Vec<Block<'_>> {
    let (mut order, mut seen) = (Vec::new(), HashSet::new());
    let mut stack: Vec<_> = function.blocks().take(1).map(|entry| (entry, false)).collect();
    while let Some((block, is_done)) = stack.pop() {
        if is_done {
            order.push(block);
        } else if seen.insert(block) {
            stack.push((block, true));
            stack.extend(block.successors().into_iter().map(|successor| (successor, false)));
        }
    }
    order.reverse();
    order
}
