//! Describes a function's loops in the plain values that `units` decides by.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Analysis, Block, Function, Inst, Loop, Opcode, Value};
use tailor_model::target::Target;

use super::price::Prices;
use super::units::Region;
use super::{heat, obstacle};
use crate::arch::Machine;
use crate::cloning::vectorizable;
use crate::family::{Families, Family, may_bypass};
use crate::ir::readable;
use crate::pass::Context;

/// How often a loop is taken to run, if nothing tells.
const USUAL_TRIPS: u32 = 64;

/// The same for a scalar loop inside another, such as one over a filter's taps.
pub const INNER_TRIPS: u32 = 8;

/// Fewer operations than this, outside a loop that vectorizes, fill no wide vector that pays for its set-up.
const MIN_PACKED_OPERATIONS: usize = 12;

/// Operations that may gain must be this share of a region's work.
const MIN_SHARE: f64 = 0.05;

/// Amid more than this many other instructions, a loop that copies is most often a short or overlapping move.
const MAX_AROUND_COPY: usize = 20;

/// So many numbers that enter so short a loop are most often the lanes of vectors that LLVM has yet to form.
const MIN_TIED_INPUTS: usize = 12;
const MAX_TIED_TRIPS: u32 = 16;

/// What the best target saves in each block, as the code stands. Empty if it can save nothing.
pub fn savings<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    targets: &[Target],
) -> HashMap<Block<'m>, f64> {
    if !function.insts().any(super::price::may_differ) {
        return HashMap::new();
    }
    let own = Prices::own(cx, machine, function);
    let best = Prices::under(cx, machine, function, || {
        targets.iter().rev().for_each(|target| machine.retarget(function, target));
    });
    function.blocks().zip(own.0.iter().zip(best.0).map(|(own, best)| own - best)).collect()
}

pub struct Surveyor<'a, 'm> {
    pub cx: &'a Context<'a, 'm>,
    pub machine: &'a Machine,
    pub families: &'a Families<'m>,
    pub analysis: &'a Analysis<'m>,
    pub function: Function<'m>,
    pub savings: HashMap<Block<'m>, f64>,
}

/// What lies directly in a region.
#[derive(Default)]
struct Contents<'a, 'm> {
    blocks: Vec<Block<'m>>,
    loops: Vec<(usize, Loop<'a, 'm>)>,
}

impl<'a, 'm> Surveyor<'a, 'm> {
    /// The function's region, whose indexes are into `loops`.
    pub fn survey(&self, loops: &[Loop<'a, 'm>]) -> Region {
        let mut contents: HashMap<_, Contents> = HashMap::new();
        for block in self.function.blocks() {
            contents.entry(self.analysis.loop_of(block)).or_default().blocks.push(block);
        }
        for (index, &at) in loops.iter().enumerate() {
            contents.entry(at.parent()).or_default().loops.push((index, at));
        }
        let mut region = self.region(None, &contents, self.function.insts().count());
        // Looking for them takes long, and is of no use where nothing may gain.
        if region.reason().is_some() {
            self.add_obstacles(&mut region, loops, &contents);
        }
        region
    }

    fn region(
        &self,
        place: Option<(usize, Loop<'a, 'm>)>,
        contents: &HashMap<Option<Loop<'a, 'm>>, Contents<'a, 'm>>,
        function_size: usize,
    ) -> Region {
        let at = place.map(|(_, at)| at);
        let Contents { blocks, loops } = &contents[&at];
        let once = at.map_or(1.0, |at| self.analysis.frequency(at.header()));
        let often = |block| self.analysis.frequency(block) / once.max(f64::MIN_POSITIVE);
        let weight = |counts: fn(&Inst) -> bool| -> f64 {
            let in_block = |&block: &Block<'m>| often(block) * count(block.insts().filter(counts));
            blocks.iter().map(in_block).sum()
        };
        let insts = || blocks.iter().flat_map(|block| block.insts());

        let (mut size, mut work, mut inner) = (count(insts()), weight(|_| true), Vec::new());
        for &(index, child) in loops {
            let region = self.region(Some((index, child)), contents, function_size);
            size += region.size;
            work += child.preheader().map_or(1.0, often) * region.work;
            inner.push(region);
        }

        let saved = |&block: &Block<'m>| Some(often(block) * self.savings.get(&block)?);
        let is_worth_trying = |at: Loop| {
            (vectorizable::may_be(at) || vectorizable::has_narrow_vectors(at))
                && (function_size <= insts().count() + MAX_AROUND_COPY
                    || !vectorizable::only_copies(at))
        };
        let promise = if let Some(family) = at.and(marked_callee(self.families, insts())) {
            Some(format!("it calls '{}' in a loop", readable(family.entry)))
        } else if at.is_some_and(is_worth_trying) {
            Some("it has a loop that vectorizes".to_owned())
        } else if blocks.iter().filter_map(saved).sum::<f64>() >= MIN_SHARE * work {
            Some("it has operations that take fewer instructions there".to_owned())
        } else if insts().filter(is_float_arithmetic).count() >= MIN_PACKED_OPERATIONS
            && weight(is_float_arithmetic) >= MIN_SHARE * work
        {
            Some("it has floating-point arithmetic that packs into vectors".to_owned())
        } else {
            None
        };
        Region {
            index: place.map(|(index, _)| index),
            size,
            work: work * at.map_or(1.0, |at| self.trips(at)),
            promise,
            obstacle: None,
            has_call: insts().any(|inst| inst.is_call() && !vectorizable::has_vector_form(inst)),
            is_tied: at.is_some_and(is_tied),
            inner,
        }
    }

    fn trips(&self, at: Loop<'_, 'm>) -> f64 {
        heat::counted_trips(self.cx, self.analysis, at).unwrap_or_else(|| {
            let is_short = at.fixed_trips().is_none() && vectorizable::is_scalar_inner(at);
            let usual = if is_short { INNER_TRIPS } else { USUAL_TRIPS };
            at.max_trips().unwrap_or(usual).min(usual).into()
        })
    }

    fn add_obstacles(
        &self,
        region: &mut Region,
        loops: &[Loop<'a, 'm>],
        contents: &HashMap<Option<Loop<'a, 'm>>, Contents<'a, 'm>>,
    ) {
        region.inner.iter_mut().for_each(|inner| self.add_obstacles(inner, loops, contents));
        region.obstacle = match region.index.map(|index| loops[index]) {
            Some(at) => obstacle::to_loop(self.cx, self.machine, at, &contents[&Some(at)].blocks)
                .or_else(|| region.inner.iter().find_map(|inner| inner.obstacle)),
            None => obstacle::to_whole(self.machine, self.function).or_else(|| {
                let of = |&at: &Loop<'a, 'm>| {
                    obstacle::to_widening(self.cx, self.machine, at, &contents[&Some(at)].blocks)
                };
                loops.iter().find_map(of)
            }),
        };
    }
}

/// The first marked function among those that are called here, and could be inlined.
pub fn marked_callee<'f, 'm>(
    families: &'f Families<'m>,
    insts: impl Iterator<Item = Inst<'m>>,
) -> Option<&'f Family<'m>> {
    let mut called = insts.filter_map(|inst| families.with_entry(inst.callee()?));
    called.find(|family| family.is_dispatched() && may_bypass(family.entry))
}

fn is_tied<'m>(at: Loop<'_, 'm>) -> bool {
    let enters = |value: &Value<'m>| {
        !value.ty().is_pointer() && value.as_inst().is_some_and(|it| !at.contains(it.block()))
    };
    let inputs = || at.insts().flat_map(|inst| inst.operands()).filter(enters);
    at.max_trips().is_some_and(|trips| trips <= MAX_TIED_TRIPS)
        && inputs().collect::<HashSet<_>>().len() >= MIN_TIED_INPUTS
}

fn count<T>(items: impl Iterator<Item = T>) -> f64 {
    items.map(|_| 1.0).sum()
}

fn is_float_arithmetic(inst: &Inst) -> bool {
    use Opcode::*;
    matches!(inst.opcode(), LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFDiv)
}
