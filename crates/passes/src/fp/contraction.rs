//! Settles which multiply-adds are fused, before anything is cloned or folded.
//!
//! `llvm.fmuladd` fuses wherever the target can, and always when it is folded. Left alone, it
//! would round differently in a clone with FMA than in a baseline without. So it is split in
//! every function that cannot fuse it, cloned or not: any of them may be inlined into a clone.

use tailor_llvm::{Builder, Function, Inst, Module, Opcode, Value};
use tailor_model::arch::Isa;
use tailor_model::fp::{FastMath, Format};

use super::operation::negated;
use crate::arch::Machine;
use crate::family::Families;
use crate::ir::float::{drop_flags, flags_of, format, set_flags};
use crate::ir::{Symbols, names};
use crate::pass::{Context, Pass, When};

/// Lifts that rule for a module, whose code then contracts as a build for its target would.
pub fn by_target(module: Module) {
    module.set_flag(names::CONTRACTS_BY_TARGET, true);
}

pub const SPLIT: Pass = Pass {
    name: "tailor-split-fmuladd",
    about: "Unfuse each multiply-add that its function's own target cannot fuse",
    when: When::Finishing,
    run,
};

/// How many instructions back the operands of a multiply-add are looked for.
const REACH: usize = 64;

fn run(cx: &Context) {
    let is_lifted = cx.module.has_flag(names::CONTRACTS_BY_TARGET);
    for declaration in cx.module.functions() {
        if declaration.intrinsic_name() == Some("llvm.fmuladd") && cx.machine().is_some() {
            declaration
                .call_sites()
                .into_iter()
                .filter(
                    |&call| {
                        if is_lifted { common_format(call).is_none() } else { !is_fused(cx, call) }
                    },
                )
                .for_each(split);
        }
    }
}

/// Whether the function's target fuses a multiply-add of this instruction's type, in every clone
/// alike. Whether other types fuse depends on features that a clone may add.
pub fn is_fused(cx: &Context, inst: Inst) -> bool {
    common_format(inst).is_some_and(|format| cx.platform().fuses(inst.function(), format))
}

fn common_format(inst: Inst) -> Option<Format> {
    format(inst.ty()).filter(|format| matches!(format, Format::Float | Format::Double))
}

/// Keeps the order of the source, as clang does without contraction. The packing of vectors depends on it.
pub fn split(call: Inst) {
    let [left, right, addend] = [0, 1, 2].map(|index| call.operand(index));
    let before = || std::iter::successors(call.previous(), |inst| inst.previous()).take(REACH);
    let distance = |value: Value| before().position(|inst| *inst == value);
    // A negated product has its negation last, wherever it was written.
    let factors = [negated(left).unwrap_or(left), right].map(distance);
    let last_factor = factors.into_iter().flatten().min();
    let is_addend_first =
        distance(addend).zip(last_factor).is_some_and(|(sum, factor)| sum > factor);
    let is_later = |inst: &Inst| ![left, right].contains(inst) && inst.opcode() != Opcode::LLVMPHI;
    let place = last_factor.and_then(|_| before().take_while(is_later).last()).unwrap_or(call);
    let product = Builder::before(place).located_at(call).binary(Opcode::LLVMFMul, left, right);
    let (first, second) = if is_addend_first { (addend, product) } else { (product, addend) };
    let sum = Builder::before(call).binary(Opcode::LLVMFAdd, first, second);
    for inst in [product, sum].into_iter().filter_map(|value| value.as_inst()) {
        set_flags(inst, flags_of(inst) | flags_of(call));
    }
    call.replace_with(sum);
}

pub const PIN: Pass = Pass {
    name: "tailor-pin-fmuladd",
    about: "Fuse for good the multiply-adds of each function that has clones",
    when: When::Finishing,
    run: pin,
};

/// Even on a target that fuses, LLVM unfuses `llvm.fmuladd` where it vectorizes a sum in order, and
/// where unrolling makes both factors constants. Each version of a function would have its own share.
fn pin(cx: &Context) {
    let Some((families, _)) = Families::or_parts(cx) else { return };
    families
        .all
        .iter()
        .flat_map(|family| family.bodies())
        .chain(families.parts(cx))
        .for_each(|body| pin_all(cx, body.insts()));
}

pub fn pin_all<'m>(cx: &Context, insts: impl Iterator<Item = Inst<'m>>) {
    if cx.module.has_flag(names::CONTRACTS_BY_TARGET) {
        return;
    }
    for call in insts.filter(|&inst| is_strict_fmuladd(inst)) {
        let fma = call.function().module().intrinsic("llvm.fma", &[call.ty()]);
        call.set_callee(fma.expect("LLVM has fma"));
    }
}

pub const SEPARATE: Pass = Pass {
    name: "tailor-separate-products",
    about: "Keep the back end from fusing a product that may not be contracted",
    when: When::Finishing,
    run: separate,
};

/// AArch64's back end fuses if the sum allows it, whatever the product says.
fn separate(cx: &Context) {
    if cx.platform().triple.isa != Isa::AArch64 {
        return;
    }
    let is_sum = |inst: &Inst| matches!(inst.opcode(), Opcode::LLVMFAdd | Opcode::LLVMFSub);
    for sum in cx.module.definitions().into_iter().flat_map(Function::insts).filter(is_sum) {
        if flags_of(sum).contains(FastMath::CONTRACT) && sum.operands().any(is_rounded_product) {
            drop_flags(sum, FastMath::CONTRACT);
        }
    }
}

/// Whether a value is such a product, or is made of one by steps that the back end sees through.
fn is_rounded_product(value: Value) -> bool {
    use Opcode::*;
    let source = |inst: &Inst<'_>| {
        matches!(
            inst.opcode(),
            LLVMFNeg | LLVMFreeze | LLVMBitCast | LLVMExtractElement | LLVMShuffleVector
        )
    };
    let mut at = value.as_inst();
    // Unreachable code may go round in a circle.
    for _ in 0..8 {
        at = at.filter(source).map_or(at, |step| step.operand(0).as_inst());
    }
    at.is_some_and(|inst| inst.opcode() == LLVMFMul && !flags_of(inst).contains(FastMath::CONTRACT))
}

fn is_strict_fmuladd(call: Inst) -> bool {
    call.intrinsic_name() == Some("llvm.fmuladd") && !flags_of(call).contains(FastMath::REASSOC)
}

/// Whether these calls may make a sum of products that the vectorizer would unfuse. Pinned, it would
/// lose both its vectors and the result that clang gives it.
pub fn has_ordered_sum<'m>(machine: &Machine, mut calls: impl Iterator<Item = Inst<'m>>) -> bool {
    machine.arch.has_ordered_reductions
        && calls.any(|call| is_strict_fmuladd(call) && may_be_running_sum(call.operand(2)))
}

fn may_be_running_sum(addend: Value) -> bool {
    let (mut open, mut seen) = (vec![addend], std::collections::HashSet::new());
    while let Some(value) = open.pop() {
        let Some(inst) = value.as_inst().filter(|&inst| seen.insert(inst)) else { continue };
        match inst.opcode() {
            Opcode::LLVMPHI => return true,
            Opcode::LLVMFAdd | Opcode::LLVMFSub | Opcode::LLVMSelect => {
                open.extend(inst.operands())
            }
            _ if inst.intrinsic_name() == Some("llvm.fmuladd") => open.push(inst.operand(2)),
            _ => {}
        }
    }
    false
}
