//! What code costs on a target: LLVM's cost model, mended where it misleads a comparison.

use tailor_llvm::{Analysis, Function, Inst, Opcode, Type};

use crate::arch::Machine;
use crate::fp;
use crate::ir::target;
use crate::pass::Context;

/// A division or square root, in additions.
const DIVISION: u32 = 6;

/// A branch on data, which is mispredicted a good part of the time.
const DATA_BRANCH: u32 = 8;

/// The cost of each block of a function.
pub struct Prices(pub Vec<f64>);

impl Prices {
    pub fn own<'m>(cx: &Context<'_, 'm>, machine: &Machine, function: Function<'m>) -> Self {
        let (arch, features) = (machine.arch, machine.features_of(function));
        let level_bits = arch.levels[arch.level_of(features).unwrap_or(0)].vector_bits;
        let lacks = |name| arch.feature(name).is_some_and(|feature| !features.contains(feature));
        let pricer = Pricer {
            cx,
            analysis: cx.host.analyze(function),
            register_bits: level_bits.into(),
            branches_to_select_floats: lacks("avx512f"),
            multiplies_lanes: !lacks("sse4.1"),
        };
        let block_price = |block: tailor_llvm::Block<'m>| {
            block.insts().map(|inst| f64::from(pricer.price(inst))).sum()
        };
        Self(function.blocks().map(block_price).collect())
    }

    /// The prices while `retarget` has changed the function's target.
    pub fn under<'m>(
        cx: &Context<'_, 'm>,
        machine: &Machine,
        function: Function<'m>,
        retarget: impl FnOnce(),
    ) -> Self {
        let attributes = function.attributes();
        let own = target::ATTRIBUTES.map(|name| (name, attributes.get(name)));
        retarget();
        let prices = Self::own(cx, machine, function);
        for (name, attribute) in own {
            attribute
                .map_or_else(|| attributes.remove(name), |attribute| attributes.insert(attribute));
        }
        prices
    }
}

struct Pricer<'c, 'm> {
    cx: &'c Context<'c, 'm>,
    analysis: Analysis<'m>,
    register_bits: u64,
    /// x86 has no conditional move of a float until it has mask registers.
    branches_to_select_floats: bool,
    multiplies_lanes: bool,
}

impl<'m> Pricer<'_, 'm> {
    fn price(&self, inst: Inst<'m>) -> u32 {
        let ty = inst.ty();
        if let Some(weight) = float_weight(inst) {
            return weight * self.registers(inst.operand(0).ty());
        }
        if inst.opcode() == Opcode::LLVMSelect && ty.is_float() {
            return if self.branches_to_select_floats && !selects_by_own_comparison(inst) {
                DATA_BRANCH
            } else {
                2
            };
        }
        if let Some(weight) = self.lane_weight(inst) {
            return weight * self.registers(ty);
        }
        let cost = fp::cost(self.cx, inst).or_else(|| self.analysis.cost(inst)).unwrap_or(1);
        // The model gives every call one price, but a vector operation that is lowered later
        // takes one instruction for each register.
        let is_opaque = inst
            .callee()
            .is_some_and(|callee| callee.is_declaration() && callee.intrinsic_name().is_none());
        if is_opaque { cost * self.registers(ty) } else { cost }
    }

    /// The weight of an integer vector operation that is one instruction for each register.
    /// LLVM prices these by the slowest CPU of each level, which hides what wider vectors gain.
    fn lane_weight(&self, inst: Inst<'m>) -> Option<u32> {
        let bits = inst.ty().is_vector().then(|| inst.ty().scalar().int_bits())??;
        match inst.opcode() {
            Opcode::LLVMZExt if inst.operand(0).ty().scalar().int_bits() == Some(bits / 2) => {
                Some(1)
            }
            Opcode::LLVMMul if bits == 16 => Some(1),
            Opcode::LLVMMul if bits == 32 && self.multiplies_lanes => Some(2),
            Opcode::LLVMShl | Opcode::LLVMLShr if bits == 16 && inst.operand(1).is_constant() => {
                Some(1)
            }
            _ => None,
        }
    }

    fn registers(&self, ty: Type<'m>) -> u32 {
        let bits = ty.is_vector().then(|| self.cx.module.bits_of(ty)).flatten();
        bits.and_then(|bits| u32::try_from(bits.div_ceil(self.register_bits)).ok()).unwrap_or(1)
    }
}

/// The weight of floating-point arithmetic that every target does alike. LLVM prices it by the
/// first CPU that had the target's features, so the same instruction would seem to get faster.
fn float_weight(inst: Inst) -> Option<u32> {
    use Opcode::*;
    use tailor_llvm::TypeKind::{LLVMDoubleTypeKind, LLVMFloatTypeKind};
    let weight = match (inst.opcode(), inst.intrinsic_name()) {
        (LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFNeg | LLVMFCmp, _) | (_, Some("llvm.fabs")) => 1,
        (LLVMFDiv, _) | (_, Some("llvm.sqrt")) => DIVISION,
        (LLVMSIToFP | LLVMFPToSI | LLVMFPExt | LLVMFPTrunc, _) if !inst.ty().is_vector() => 1,
        _ => return None,
    };
    let is_common =
        |ty: Type| !ty.is_float() || matches!(ty.kind(), LLVMFloatTypeKind | LLVMDoubleTypeKind);
    (is_common(inst.ty().scalar()) && is_common(inst.operand(0).ty().scalar())).then_some(weight)
}

/// Whether a select can use the mask that a comparison of its own type leaves in a register.
fn selects_by_own_comparison(select: Inst) -> bool {
    let condition =
        select.operand(0).as_inst().filter(|condition| condition.opcode() == Opcode::LLVMFCmp);
    condition.is_some_and(|comparison| comparison.operand(0).ty() == select.ty())
}
