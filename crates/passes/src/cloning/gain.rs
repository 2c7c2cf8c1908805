//! What a better target saves, by LLVM's cost model.
//!
//! The same IR is priced for two targets. That needs no match between the loops of two versions,
//! and it sees gains that only the back end makes: a wide vector costs the narrow target two or
//! four operations, and `floorf` costs it a call.

use std::collections::HashMap;

use tailor_llvm::{Function, Inst};

use super::targets::TARGET_ATTRIBUTES;
use crate::context::Context;
use crate::machine::Machine;

/// What passing through a dispatcher costs, in the cost model's units.
pub const DISPATCH_COST: f64 = 3.0;

/// A loop, or the code outside loops, that gains less than this share counts as unchanged.
const NOISE: f64 = 0.05;

/// The gain of one call of a function.
#[derive(Default)]
pub struct Gain {
    saved: f64,
    /// What the call costs on the lower target.
    whole: f64,
    size: f64,
}

impl Gain {
    /// Whether a clone is worth its size: it makes the whole call faster, or saves much in a loop.
    pub fn is_worth_a_clone(&self) -> bool {
        self.saved > DISPATCH_COST && (self.saved >= 0.1 * self.whole || self.saved >= self.size)
    }

    /// Whether a clone is worth its size even if few CPUs will run it.
    pub fn is_large(&self) -> bool {
        self.saved > DISPATCH_COST && self.saved >= 0.25 * self.whole
    }
}

/// A function's instructions, counted as a measure of its code.
pub fn size(function: Function) -> f64 {
    function.insts().map(|_| 1.0).sum()
}

/// The cost of each block of a function.
pub struct Prices(Vec<f64>);

impl Prices {
    pub fn own<'m>(cx: &Context<'_, 'm>, machine: &Machine, function: Function<'m>) -> Self {
        let analysis = cx.host.analyze(function);
        let register = register_bits(machine, function);
        let price = |inst: Inst<'m>| {
            let cost = analysis.cost(inst).unwrap_or(1);
            // The cost model gives every call one price, but a vector operation that is lowered
            // later takes one instruction for each register.
            let is_opaque = inst
                .callee()
                .is_some_and(|callee| callee.is_declaration() && callee.intrinsic_name().is_none());
            let bits = (is_opaque && inst.ty().is_vector())
                .then(|| cx.module.bits_of(inst.ty()))
                .flatten();
            let registers = bits
                .and_then(|bits| u32::try_from(bits).ok())
                .map_or(1, |bits| bits.div_ceil(register));
            f64::from(cost) * f64::from(registers)
        };
        Self(function.blocks().map(|block| block.insts().map(price).sum()).collect())
    }

    /// The prices while `retarget` has changed the function's target.
    pub fn under<'m>(
        cx: &Context<'_, 'm>,
        machine: &Machine,
        function: Function<'m>,
        retarget: impl FnOnce(),
    ) -> Self {
        let attributes = function.attributes();
        let own = TARGET_ATTRIBUTES.map(|name| (name, attributes.get(name)));
        retarget();
        let prices = Self::own(cx, machine, function);
        for (name, attribute) in own {
            attribute
                .map_or_else(|| attributes.remove(name), |attribute| attributes.insert(attribute));
        }
        prices
    }
}

fn register_bits(machine: &Machine, function: Function) -> u32 {
    let level = machine.arch.level_of(machine.features_of(function)).unwrap_or(0);
    machine.arch.levels[level].vector_bits
}

/// How often each block of a function runs, and which loop it is in.
pub struct Weights {
    blocks: Vec<(f64, usize)>,
    regions: usize,
    size: f64,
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
        Self { blocks, regions: regions.len(), size: size(function) }
    }

    pub fn gain(&self, lower: &Prices, higher: &Prices) -> Gain {
        let mut regions = vec![(0.0, 0.0); self.regions];
        for (&(frequency, region), (lower, higher)) in
            self.blocks.iter().zip(lower.0.iter().zip(&higher.0))
        {
            regions[region].0 += frequency * lower;
            regions[region].1 += frequency * (lower - higher);
        }
        let mut gain = Gain { size: self.size, ..Gain::default() };
        for (whole, saved) in regions {
            gain.whole += whole;
            gain.saved += if saved.abs() >= NOISE * whole { saved } else { 0.0 };
        }
        gain
    }
}
