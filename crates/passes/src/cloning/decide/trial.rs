//! What code really costs on a target: a copy is vectorized, priced and thrown away.

use tailor_llvm::pass::{Hook, Vectorizers};
use tailor_llvm::{Function, Inst, Loop, Opcode};
use tailor_model::target::Target;

use super::price::Prices;
use super::survey::INNER_TRIPS;
use crate::arch::Machine;
use crate::cloning::{tune, vectorizable};
use crate::ir::{hints, weights};
use crate::pass::Context;
use crate::sums;

/// How often a loop over words runs in a trial, unless its code or a profile says otherwise.
const TRIPS: u32 = 512;

/// The same for a loop around another, and for one that runs until it finds something.
const FEW_TRIPS: u32 = 16;

/// The odds against leaving a loop before its end.
const EARLY_EXIT_ODDS: u32 = 4 * TRIPS;

const READY: &str = "float2int,lower-constant-intrinsics,loop(loop-rotate),inject-tli-mappings";
const CLEAN_UP: &str = "instcombine<no-verify-fixpoint>,simplifycfg";

/// A function that is only there to be priced.
pub struct Trial<'c, 'm> {
    cx: &'c Context<'c, 'm>,
    machine: &'c Machine,
    specimen: Function<'m>,
    /// What the vectorizers make of it for its own target.
    baseline: Function<'m>,
}

impl<'c, 'm> Trial<'c, 'm> {
    pub fn new(cx: &'c Context<'c, 'm>, machine: &'c Machine, specimen: Function<'m>) -> Self {
        specimen.drop_debug_info();
        cx.module.quietly(|| cx.run(specimen, READY));
        // The vectorizer divides these weights among the loops that it makes.
        cx.host.analyze(specimen).loops().into_iter().for_each(assume_trips);
        sums::expand(cx, specimen);
        let baseline = specimen.duplicate();
        vectorize(cx, baseline);
        Self { cx, machine, specimen, baseline }
    }

    /// The cost of one call on the baseline.
    pub fn baseline(&self) -> f64 {
        self.total(self.baseline, Prices::own(self.cx, self.machine, self.baseline))
    }

    /// The same on a target.
    pub fn price(&self, target: &Target) -> f64 {
        let Self { cx, machine, baseline, .. } = *self;
        let copy = self.specimen.duplicate();
        machine.retarget(copy, target);
        machine.tune(copy, target);
        tune::trial(cx, machine, copy);
        vectorize(cx, copy);
        let mut cost = self.total(copy, Prices::own(cx, machine, copy));
        // Straight code packs differently for each target, by margins that these prices cannot judge.
        if !self.is_widened(copy) && !self.is_widened(baseline) {
            let raised =
                Prices::under(cx, machine, baseline, || machine.retarget(baseline, target));
            cost = cost.min(self.total(baseline, raised));
        }
        copy.erase_if_unused();
        cost
    }

    fn total(&self, function: Function<'m>, prices: Prices) -> f64 {
        let analysis = self.cx.host.analyze(function);
        function.blocks().zip(prices.0).map(|(at, price)| analysis.frequency(at) * price).sum()
    }

    fn is_widened(&self, function: Function<'m>) -> bool {
        let is_marked = |at: Loop| hints::has(&at.hints(), hints::IS_VECTORIZED);
        self.cx.host.analyze(function).loops().into_iter().any(is_marked)
    }
}

impl Drop for Trial<'_, '_> {
    fn drop(&mut self) {
        self.specimen.erase_if_unused();
        self.baseline.erase_if_unused();
    }
}

fn vectorize<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    cx.module.quietly(|| {
        cx.run_stage(Hook::VectorizerStart, function);
        vectorizers(cx.host.vectorizers()).for_each(|passes| cx.run(function, passes));
    });
}

fn vectorizers(on: Vectorizers) -> impl Iterator<Item = &'static str> {
    let loops = match (on.loops, on.interleaves) {
        (true, true) => "loop-vectorize",
        (true, false) => "loop-vectorize<interleave-forced-only>",
        (false, _) => "loop-vectorize<vectorize-forced-only;interleave-forced-only>",
    };
    [loops, CLEAN_UP].into_iter().chain(on.blocks.then_some("slp-vectorizer,vector-combine"))
}

/// A loop over narrower elements is taken to cover as many bytes.
pub fn usual_trips<'m>(at: Loop<'_, 'm>) -> u32 {
    let module = at.header().function().module();
    let bits = |inst: Inst<'m>| match inst.opcode() {
        Opcode::LLVMLoad => module.bits_of(inst.ty()),
        Opcode::LLVMStore => module.bits_of(inst.operand(0).ty()),
        _ => None,
    };
    match at.insts().filter_map(bits).max() {
        Some(..=8) => 4 * TRIPS,
        Some(..=16) => 2 * TRIPS,
        _ => TRIPS,
    }
}

fn assume_trips(at: Loop) {
    let usual = if vectorizable::is_scalar_inner(at) {
        INNER_TRIPS
    } else if at.is_innermost() && (at.is_countable() || vectorizable::has_lanes(at)) {
        usual_trips(at)
    } else {
        FEW_TRIPS
    };
    let trips = at.fixed_trips().unwrap_or(at.max_trips().unwrap_or(usual).min(usual));
    let (latch, mut exiting) = (at.back_branch(), at.blocks());
    exiting.retain(|block| block.successors().into_iter().any(|next| !at.contains(next)));
    let is_counted_at_latch = exiting.contains(&latch.block());
    for end in exiting.into_iter().filter_map(|block| block.terminator()) {
        let stays = if end == latch || !is_counted_at_latch { trips - 1 } else { EARLY_EXIT_ODDS };
        let is_branch = matches!(end.opcode(), Opcode::LLVMBr | Opcode::LLVMSwitch);
        if is_branch && !weights::are_counted(end) {
            let weight = |next| if at.contains(next) { stays } else { 1 };
            weights::set(end, end.block().successors().into_iter().map(weight));
        }
    }
}
