//! Which values of a loop are sums. This changes no IR.

use std::collections::HashSet;

use tailor_llvm::{Analysis, Block, Function, Inst, Loop, Opcode, Value};
use tailor_model::fp::Format;

use crate::fp;
use crate::ir::float::format;
use crate::ir::names;

pub struct Sum<'m> {
    pub phi: Inst<'m>,
    /// What the loop makes of the phi: additions, and choices between their results.
    pub chain: Vec<Inst<'m>>,
    pub entrance: Inst<'m>,
    /// The chain's value for the next iteration, and the branch before which that has its term.
    pub last: Value<'m>,
    pub counted_at: Inst<'m>,
    /// The exits that go on, or that use the sum.
    pub exits: Vec<Exit<'m>>,
}

pub struct Exit<'m> {
    pub block: Block<'m>,
    /// Its phis of the sum.
    pub users: Vec<Inst<'m>>,
    /// The blocks that lead to it once the iteration's term is counted.
    pub counted: Vec<Block<'m>>,
}

enum Kind<'m> {
    Sum(Sum<'m>),
    /// The loop adds to it, and does more with it.
    Running,
    Other,
}

pub fn is_summed(value: Value) -> bool {
    !value.ty().is_vector() && matches!(format(value.ty()), Some(Format::Float | Format::Double))
}

/// The operands to which an instruction adds.
pub fn bases(inst: Inst) -> &'static [usize] {
    match inst.opcode() {
        Opcode::LLVMFAdd => &[0, 1],
        Opcode::LLVMFSub => &[0],
        _ if inst.is_call() && fp::is_optional_fusion(inst) => &[2],
        _ => &[],
    }
}

pub fn incoming<'m>(phi: Inst<'m>, from: Block<'m>) -> Value<'m> {
    let index = phi.incoming_blocks().iter().position(|&block| block == from);
    phi.operand(index.expect("the block leads to the phi"))
}

/// The blocks from which a function may return.
pub fn returning(function: Function<'_>) -> HashSet<Block<'_>> {
    let ends =
        |block: &Block| block.terminator().is_some_and(|end| end.opcode() == Opcode::LLVMRet);
    let (mut open, mut seen): (Vec<_>, _) =
        (function.blocks().filter(ends).collect(), HashSet::new());
    while let Some(block) = open.pop() {
        if seen.insert(block) {
            open.extend(block.predecessors());
        }
    }
    seen
}

/// The function's loops must be in LCSSA form.
pub fn all<'m>(analysis: &Analysis<'m>, function: Function<'m>) -> Vec<Sum<'m>> {
    let returning = returning(function);
    analysis.loops().into_iter().flat_map(|at| in_loop(analysis, at, &returning)).collect()
}

pub fn in_loop<'m>(
    analysis: &Analysis<'m>,
    at: Loop<'_, 'm>,
    returning: &HashSet<Block<'m>>,
) -> Vec<Sum<'m>> {
    let phis: Vec<_> = at.header().phis().filter(|&phi| is_summed(*phi)).collect();
    if phis.is_empty() || !at.is_simplified() {
        return Vec::new();
    }
    let unwinds = |block: Block| block.insts().any(|inst| inst.opcode() == Opcode::LLVMLandingPad);
    let goes_on = |exit: Block<'m>| returning.contains(&exit) && !unwinds(exit);
    let edges = at.blocks().into_iter().flat_map(Block::successors);
    let is_ordered = |inst: Inst<'m>| {
        inst.callee().is_some_and(|callee| callee.name() == names::ORDERED_ADDITION.text)
            && analysis.loop_of(inst.block()) == Some(at)
    };
    if edges.filter(|&to| !at.contains(to) && goes_on(to)).count() > 1 || at.insts().any(is_ordered)
    {
        return Vec::new();
    }
    let mut sums = Vec::new();
    for phi in phis {
        match classify(analysis, at, phi, goes_on) {
            Kind::Sum(sum) => sums.push(sum),
            // Another sum may be its compensation.
            Kind::Running => return Vec::new(),
            Kind::Other => {}
        }
    }
    sums
}

/// A sum that is known to be one.
pub fn of<'m>(analysis: &Analysis<'m>, at: Loop<'_, 'm>, phi: Inst<'m>) -> Option<Sum<'m>> {
    match classify(analysis, at, phi, |_| true) {
        Kind::Sum(sum) => Some(sum),
        Kind::Running | Kind::Other => None,
    }
}

/// Clang ends a scope in one block for all the ways out of it, and then branches on which was taken.
/// So that block may be reached before the iteration has come to its additions.
fn ends_scope(branch: Inst) -> bool {
    let of = |value: Value<'_>, opcode| value.as_inst().is_some_and(|it| it.opcode() == opcode);
    let condition = branch.operand(0);
    let taken = if of(condition, Opcode::LLVMICmp) { condition.operand(0) } else { condition };
    let is_way = |way: Value| way.is_constant() || of(way, Opcode::LLVMPHI);
    of(taken, Opcode::LLVMPHI) && taken.ty().int_bits() == Some(32) && taken.operands().all(is_way)
}

fn classify<'m>(
    analysis: &Analysis<'m>,
    at: Loop<'_, 'm>,
    phi: Inst<'m>,
    goes_on: impl Fn(Block<'m>) -> bool,
) -> Kind<'m> {
    let (mut chain, mut members, mut is_read) = (Vec::new(), HashSet::from([*phi]), false);
    let mut open = vec![phi];
    while let Some(member) = open.pop() {
        let users = member.users().into_iter().filter_map(Value::as_inst);
        for user in users.filter(|&user| user != phi && at.contains(user.block())) {
            let continues = match user.opcode() {
                Opcode::LLVMPHI => user.block() != at.header(),
                Opcode::LLVMSelect => true,
                _ => bases(user).iter().any(|&index| user.operand(index) == *member),
            };
            if !continues || analysis.loop_of(user.block()) != Some(at) {
                is_read = true;
            } else if members.insert(*user) {
                chain.push(user);
                open.push(user);
            }
        }
    }
    let latch = at.back_branch();
    let last = incoming(phi, latch.block());
    let Some(entrance) = at.preheader().and_then(Block::terminator) else { return Kind::Other };
    if !members.contains(&last) || chain.iter().all(|&inst| bases(inst).is_empty()) {
        return Kind::Other;
    }

    let count = |inst: Inst<'m>| inst.operands().filter(|it| members.contains(it)).count();
    let is_linear = |&inst: &Inst<'m>| match inst.opcode() {
        Opcode::LLVMPHI => count(inst) == inst.operand_count(),
        Opcode::LLVMSelect => count(inst) == 2,
        _ => count(inst) == 1,
    };
    let users = |exit: Block<'m>| exit.phis().filter(|&it| count(it) > 0).collect::<Vec<_>>();
    let adds_before =
        |end| chain.iter().any(|&it| !bases(it).is_empty() && analysis.dominates(*it, end));
    let completes = |end: &Inst<'m>| {
        analysis.precedes(end.block(), latch.block()) && (!ends_scope(*end) || adds_before(*end))
    };
    let edges = at
        .exits()
        .into_iter()
        .flat_map(users)
        .flat_map(|it| it.operands().zip(it.incoming_blocks()));
    let ends = edges.filter(|&(value, _)| value == last).filter_map(|(_, from)| from.terminator());
    let earlier = |first: Inst<'m>, next: Inst<'m>| {
        if analysis.precedes(next.block(), first.block()) { next } else { first }
    };
    let is_own = |end: &Inst<'m>| analysis.loop_of(end.block()) == Some(at);
    let counted_at = ends.filter(is_own).filter(completes).fold(latch, earlier);
    let describe = |block: Block<'m>| {
        let counted = block
            .predecessors()
            .into_iter()
            .filter(|&from| analysis.precedes(counted_at.block(), from));
        Exit { block, users: users(block), counted: counted.collect() }
    };
    let mut exits: Vec<_> = at.exits().into_iter().map(describe).collect();
    exits.retain(|exit| !exit.users.is_empty() || goes_on(exit.block));
    let is_whole = |exit: &Exit<'m>| {
        exit.users.iter().all(|user| {
            is_linear(user) && exit.counted.iter().all(|&from| incoming(*user, from) == last)
        })
    };
    if is_read || !chain.iter().all(is_linear) || !exits.iter().all(is_whole) {
        return Kind::Running;
    }
    Kind::Sum(Sum { phi, chain, entrance, last, counted_at, exits })
}
