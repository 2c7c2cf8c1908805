//! What code costs on a target: LLVM's cost model, mended where it misleads a comparison.

use std::collections::HashMap;

use tailor_llvm::{Analysis, Function, Inst, Opcode, Type, TypeKind, Value};

use crate::arch::Machine;
use crate::fp;
use crate::ir::target;
use crate::pass::Context;

/// A division or square root, in additions.
const DIVISION: f64 = 6.0;

/// A branch on data, which is mispredicted a good part of the time.
const DATA_BRANCH: f64 = 8.0;

/// A move between registers, which needs decoding and no execution.
const COPY: f64 = 0.5;

/// The scalar intrinsics that take much the same instructions at every level.
const ALIKE: [&str; 11] = [
    "llvm.abs",
    "llvm.smin",
    "llvm.smax",
    "llvm.umin",
    "llvm.umax",
    "llvm.fsh",
    "llvm.bswap",
    "llvm.uadd.",
    "llvm.usub.",
    "llvm.sadd.",
    "llvm.ssub.",
];

/// Whether this may cost less on a better target, without being vectorized.
pub fn may_differ(inst: Inst) -> bool {
    let is_computed = inst.callee().is_some_and(|callee| callee.is_llvms())
        && !inst.ty().is_void()
        && !is_alike(inst);
    let is_half = |value: Value| value.ty().kind() == TypeKind::LLVMHalfTypeKind;
    is_computed
        || inst.ty().is_vector()
        || is_variable_shift(inst)
        || is_half(*inst)
        || inst.operands().any(is_half)
}

fn is_alike(inst: Inst) -> bool {
    !inst.ty().is_vector()
        && inst
            .intrinsic_name()
            .is_some_and(|name| ALIKE.iter().any(|start| name.starts_with(start)))
}

fn is_variable_shift(inst: Inst) -> bool {
    matches!(inst.opcode(), Opcode::LLVMShl | Opcode::LLVMLShr | Opcode::LLVMAShr)
        && matches!(inst.ty().int_bits(), Some(32 | 64))
        && !inst.operand(1).is_constant()
}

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
            last_users: function
                .insts()
                .flat_map(|user| user.operands().map(move |it| (it, user)))
                .collect(),
            register_bits: level_bits.into(),
            branches_to_select_floats: lacks("avx512f"),
            has_sse41: !lacks("sse4.1"),
            overwrites_operands: lacks("avx"),
            shifts_by_one_register: lacks("bmi2"),
        };
        let block_price = |block: tailor_llvm::Block<'m>| {
            block.insts().map(|inst| pricer.price(inst) + pricer.copy(inst)).sum()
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
    /// The last instruction, in the function's order, that uses each value.
    last_users: HashMap<Value<'m>, Inst<'m>>,
    register_bits: u64,
    /// x86 has no conditional move of a float until it has mask registers.
    branches_to_select_floats: bool,
    /// It multiplies 32-bit lanes, and loads any element into a lane.
    has_sse41: bool,
    /// An SSE instruction puts its result in place of an operand, and cannot broadcast as it loads.
    overwrites_operands: bool,
    /// Before BMI2, a count must be moved to `cl`.
    shifts_by_one_register: bool,
}

impl<'m> Pricer<'_, 'm> {
    fn price(&self, inst: Inst<'m>) -> f64 {
        let ty = inst.ty();
        if is_dot_product(inst) {
            return self.registers(ty);
        }
        if only_feeds_dot_products(inst) || is_stride(inst) {
            return 0.0;
        }
        if let Some(weight) = float_weight(inst) {
            return weight * self.registers(inst.operand(0).ty());
        }
        if inst.opcode() == Opcode::LLVMSelect && ty.is_float() {
            let branches = self.branches_to_select_floats && !selects_by_own_comparison(inst);
            return if branches { DATA_BRANCH } else { 2.0 };
        }
        if self.has_sse41 && inserts_load(inst) {
            return self.shuffle_price(inst).unwrap_or(1.0);
        }
        if let Some(weight) = self.lane_weight(inst) {
            return weight * self.registers(ty);
        }
        if let Some(price) = self.scalar_price(inst).or_else(|| self.shuffle_price(inst)) {
            return price;
        }
        let cost = fp::cost(self.cx, inst).or_else(|| self.analysis.cost(inst)).unwrap_or(1);
        // The model gives every call one price, but a vector operation that is lowered later
        // takes one instruction for each register.
        let is_opaque = inst
            .callee()
            .is_some_and(|callee| callee.is_declaration() && callee.intrinsic_name().is_none());
        f64::from(cost) * if is_opaque { self.registers(ty) } else { 1.0 }
    }

    /// The price of keeping an operand that the instruction would overwrite.
    fn copy(&self, inst: Inst<'m>) -> f64 {
        use Opcode::*;
        let lives_on = |index| {
            let operand = inst.operand(index);
            operand.as_inst().is_none_or(|source| source.block() != inst.block())
                || self.last_users.get(&operand).is_some_and(|&last| last != inst)
        };
        let is_needed = || match inst.opcode() {
            LLVMFAdd | LLVMFMul | LLVMAdd | LLVMMul | LLVMAnd | LLVMOr | LLVMXor => {
                lives_on(0) && lives_on(1)
            }
            LLVMFSub | LLVMFDiv | LLVMSub | LLVMShl | LLVMLShr | LLVMAShr => lives_on(0),
            LLVMShuffleVector => inst.ty().scalar().is_float() && lives_on(0),
            _ => false,
        };
        let is_sse = inst.ty().is_vector() || inst.ty().is_float();
        if self.overwrites_operands && is_sse && is_needed() {
            COPY * self.registers(inst.ty())
        } else {
            0.0
        }
    }

    /// LLVM prices scalar integer operations by one CPU of each level, though they are the same.
    fn scalar_price(&self, inst: Inst<'m>) -> Option<f64> {
        let words = f64::from(inst.ty().int_bits()?.div_ceil(64));
        match inst.opcode() {
            _ if is_variable_shift(inst) => {
                Some(if self.shifts_by_one_register { 2.0 } else { 1.0 })
            }
            Opcode::LLVMMul => Some(words * words),
            Opcode::LLVMSelect => Some(words),
            _ => is_alike(inst).then_some(2.0 * words),
        }
    }

    /// Within 128 bits, floating-point lanes move in one instruction at every level, and any lanes interleave in one.
    fn shuffle_price(&self, inst: Inst<'m>) -> Option<f64> {
        use Opcode::*;
        let is_small = |ty: Type<'m>| {
            (matches!(
                ty.scalar().kind(),
                TypeKind::LLVMFloatTypeKind | TypeKind::LLVMDoubleTypeKind
            ) || interleaves(inst))
                && self.cx.module.bits_of(ty).is_some_and(|bits| bits <= 128)
        };
        let moves =
            matches!(inst.opcode(), LLVMShuffleVector | LLVMInsertElement | LLVMExtractElement);
        (moves && is_small(inst.ty()) && is_small(inst.operand(0).ty())).then_some(())?;
        let is_first = |index| inst.operand(index).as_u64() == Some(0);
        let is_free = match inst.opcode() {
            LLVMInsertElement => inst.operand(0).is_undefined() && is_first(2),
            LLVMExtractElement => is_first(1),
            _ => !self.overwrites_operands && broadcasts_load(inst),
        };
        Some(if is_free { 0.0 } else { 1.0 })
    }

    /// The weight of an integer vector operation that is one instruction for each register.
    /// LLVM prices these by the slowest CPU of each level, which hides what wider vectors gain.
    fn lane_weight(&self, inst: Inst<'m>) -> Option<f64> {
        let bits = inst.ty().is_vector().then(|| inst.ty().scalar().int_bits())??;
        match inst.opcode() {
            Opcode::LLVMZExt if inst.operand(0).ty().scalar().int_bits() == Some(bits / 2) => {
                Some(1.0)
            }
            Opcode::LLVMMul if bits == 16 => Some(1.0),
            Opcode::LLVMMul if bits == 32 && self.has_sse41 => Some(2.0),
            Opcode::LLVMShl | Opcode::LLVMLShr if bits == 16 && inst.operand(1).is_constant() => {
                Some(1.0)
            }
            _ => None,
        }
    }

    fn registers(&self, ty: Type<'m>) -> f64 {
        let bits = ty.is_vector().then(|| self.cx.module.bits_of(ty)).flatten();
        bits.and_then(|bits| u32::try_from(bits.div_ceil(self.register_bits)).ok())
            .map_or(1.0, f64::from)
    }
}

/// The weight of floating-point arithmetic that every target does alike. LLVM prices it by the
/// first CPU that had the target's features, so the same instruction would seem to get faster.
fn float_weight(inst: Inst) -> Option<f64> {
    use Opcode::*;
    use TypeKind::{LLVMDoubleTypeKind, LLVMFloatTypeKind};
    let weight = match (inst.opcode(), inst.intrinsic_name()) {
        (LLVMFAdd | LLVMFSub | LLVMFMul | LLVMFNeg | LLVMFCmp, _) | (_, Some("llvm.fabs")) => 1.0,
        (LLVMFDiv, _) | (_, Some("llvm.sqrt")) => DIVISION,
        (LLVMSIToFP | LLVMFPToSI | LLVMFPExt | LLVMFPTrunc, _) if !inst.ty().is_vector() => 1.0,
        _ => return None,
    };
    let is_common =
        |ty: Type| !ty.is_float() || matches!(ty.kind(), LLVMFloatTypeKind | LLVMDoubleTypeKind);
    (is_common(inst.ty().scalar()) && is_common(inst.operand(0).ty().scalar())).then_some(weight)
}

/// Whether this scales a loop's counter for an address. The code generator steps a pointer instead.
fn is_stride<'m>(inst: Inst<'m>) -> bool {
    use Opcode::*;
    let is = |value: Value, opcode| value.as_inst().is_some_and(|it| it.opcode() == opcode);
    let is_counter = |value: Value<'m>| match value.as_inst() {
        Some(step) if matches!(step.opcode(), LLVMAdd | LLVMOr) => {
            is(step.operand(0), LLVMPHI) && step.operand(1).is_constant()
        }
        _ => is(value, LLVMPHI),
    };
    let scales = |product: Inst<'m>| {
        product.opcode() == LLVMMul
            && product.ty().int_bits().is_some()
            && product.operands().any(is_counter)
            && product.users().into_iter().all(|user| is(user, LLVMGetElementPtr))
    };
    scales(inst)
        || (is_counter(*inst)
            && inst.users().into_iter().all(|user| user.as_inst().is_some_and(scales)))
}

/// LLVM forms one only where a single instruction widens, multiplies and adds.
fn is_dot_product(inst: Inst) -> bool {
    inst.intrinsic_name() == Some("llvm.vector.partial.reduce.add")
}

fn only_feeds_dot_products(inst: Inst) -> bool {
    use Opcode::*;
    let is_fed = |user: Inst| {
        if is_dot_product(user) {
            user.operand(1) == *inst
        } else {
            inst.opcode() != LLVMMul && user.opcode() == LLVMMul && only_feeds_dot_products(user)
        }
    };
    matches!(inst.opcode(), LLVMSExt | LLVMZExt | LLVMMul)
        && inst.ty().is_vector()
        && inst.users().into_iter().all(|user| user.as_inst().is_some_and(is_fed))
}

/// Whether a select can use the mask that a comparison of its own type leaves in a register.
fn selects_by_own_comparison(select: Inst) -> bool {
    let condition =
        select.operand(0).as_inst().filter(|condition| condition.opcode() == Opcode::LLVMFCmp);
    condition.is_some_and(|comparison| comparison.operand(0).ty() == select.ty())
}

/// LLVM prices each lane of an upper half as if the half were taken out and put back for it.
fn inserts_load(inst: Inst) -> bool {
    inst.opcode() == Opcode::LLVMInsertElement
        && inst.operand(2).is_constant()
        && inst.operand(1).as_inst().is_some_and(|source| source.opcode() == Opcode::LLVMLoad)
}

fn broadcasts_load(shuffle: Inst) -> bool {
    let first = shuffle.operand(0).as_inst().filter(|it| it.opcode() == Opcode::LLVMInsertElement);
    let source = first.and_then(|insertion| insertion.operand(1).as_inst());
    source.is_some_and(|source| source.opcode() == Opcode::LLVMLoad)
        && shuffle.picked_lanes().is_some_and(|lanes| lanes.iter().all(|&lane| lane == 0))
}

/// Whether this takes lanes in turn from the same half of each of its operands.
fn interleaves(shuffle: Inst) -> bool {
    let Some((picked, lanes)) = shuffle.picked_lanes().zip(shuffle.ty().fixed_lanes()) else {
        return false;
    };
    let from = |first: u32| (0..lanes).map(move |lane| first + lane / 2 + lane % 2 * lanes);
    [0, lanes / 2].into_iter().any(|first| from(first).eq(picked.iter().copied()))
}
