//! What a better target saves on a function that stays one unit, by LLVM's cost model.
//!
//! The same IR is priced for two targets. That needs no match between the loops of two versions,
//! and it sees gains that only the back end makes: a wide vector costs the narrow target two or
//! four operations, and `floorf` costs it a call.

use std::collections::HashMap;

use tailor_llvm::Function;
use tailor_model::target::Target;

use super::heat::Heat;
use super::price::Prices;
use crate::arch::Machine;
use crate::pass::Context;

/// What passing through a dispatcher costs, in the cost model's units.
pub const DISPATCH_COST: f64 = 3.0;

/// A loop that gains less than this share counts as unchanged, however often it runs.
const NOISE: f64 = 0.12;

/// A loop that gains this share counts even where other loops seem to take all the time.
const CLEAR: f64 = 0.22;

/// Even so, it must save this share of the call.
const VISIBLE: f64 = 0.005;

/// The gain of one call of a function.
#[derive(Default)]
pub struct Gain {
    saved: f64,
    /// The part of that in loops that gain clearly.
    clearly_saved: f64,
    /// What the call costs on the lower target.
    whole: f64,
    size: f64,
    has_loops: bool,
    heat: Option<Heat>,
}

impl Gain {
    /// Whether a clone is worth its size: it makes the whole call faster, or saves much in a loop.
    pub fn is_worth_a_clone(&self) -> bool {
        if let Some(heat) = self.heat {
            return self.saved > DISPATCH_COST && heat.pays(self.saved, self.size);
        }
        // Without loops, the estimate needs no guess at trip counts, and can be trusted further.
        // With them, the larger the function, the larger the share that it must save. Shares run
        // low, as LLVM gives even odds to each check that stands before a vector loop.
        let share = if self.has_loops { (self.size / 2500.0).clamp(0.05, 0.5) } else { 0.06 };
        let has_clear_loop =
            self.clearly_saved >= 2.0 * self.size && self.saved >= VISIBLE * self.whole;
        self.saved > DISPATCH_COST && (self.saved >= share * self.whole || has_clear_loop)
    }

    /// Whether a clone is worth its size even if few CPUs will run it.
    pub fn is_large(&self) -> bool {
        self.saved > DISPATCH_COST && self.saved >= 0.25 * self.whole
    }
}

/// What a target saves on a function that has not been vectorized for it.
pub fn as_it_stands<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    target: &Target,
) -> Gain {
    let raised = Prices::under(cx, machine, function, || machine.retarget(function, target));
    Weights::of(cx, function).gain(&Prices::own(cx, machine, function), &raised)
}

/// A function's instructions, counted as a measure of its code.
pub fn size(function: Function) -> f64 {
    function.insts().map(|_| 1.0).sum()
}

/// How often each block of a function runs, and which loop it is in.
pub struct Weights {
    blocks: Vec<(f64, usize)>,
    regions: usize,
    size: f64,
    heat: Option<Heat>,
}

impl Weights {
    pub fn of<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> Self {
        let analysis = cx.host.analyze(function);
        let mut regions = HashMap::new();
        let weigh = |block| {
            let next = regions.len();
            (analysis.frequency(block), *regions.entry(analysis.loop_of(block)).or_insert(next))
        };
        let blocks = function.blocks().map(weigh).collect();
        Self { blocks, regions: regions.len(), size: size(function), heat: Heat::of(cx, function) }
    }

    pub fn gain(&self, lower: &Prices, higher: &Prices) -> Gain {
        let mut regions = vec![(0.0, 0.0); self.regions];
        for (&(frequency, region), (lower, higher)) in
            self.blocks.iter().zip(lower.0.iter().zip(&higher.0))
        {
            regions[region].0 += frequency * lower;
            regions[region].1 += frequency * (lower - higher);
        }
        let mut gain = Gain {
            size: self.size,
            has_loops: self.regions > 1,
            heat: self.heat,
            ..Gain::default()
        };
        for (region, (whole, saved)) in regions.into_iter().enumerate() {
            gain.whole += whole;
            gain.clearly_saved += if saved >= CLEAR * whole { saved } else { 0.0 };
            // The entry block is in no loop, so the first region is the code outside loops.
            gain.saved += if region == 0 || saved.abs() >= NOISE * whole { saved } else { 0.0 };
        }
        gain
    }
}
