//! Keeps precise operations precise among fast-math ones.
//!
//! LLVM often reassociates on the outer operation's flags alone, and folds a NaN test because its operand was computed
//! under `nnan`. A sealed carrier is opaque to both.

use tailor_llvm::{Function, Inst, Opcode, Slot};
use tailor_model::fp::{FastMath, Op, Request};

use super::operation::{Emitter, Operation, flags_of, respell};
use super::simd;
use crate::context::Context;

/// The flags by which LLVM rewrites an operation's neighbours too.
const CONTAGIOUS: FastMath = FastMath(FastMath::REASSOC.0 | FastMath::NNAN.0 | FastMath::NINF.0);

fn seal<'m>(inst: Inst<'m>, operation: Operation<'m>) {
    respell(inst, Emitter::before(inst).carrier(&Operation { sealed: true, ..operation }));
}

fn is_arithmetic(inst: Inst) -> bool {
    matches!(
        inst.opcode(),
        Opcode::LLVMFAdd | Opcode::LLVMFSub | Opcode::LLVMFMul | Opcode::LLVMFDiv
    )
}

/// Seals each operation that may not be reassociated and feeds one that may.
pub fn protect<'m>(_: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let reassociates =
        |inst: Inst| is_arithmetic(inst) && flags_of(inst).contains(FastMath::REASSOC);
    let mut changed = false;
    for outer in function.insts().filter(|&inst| reassociates(inst)).collect::<Vec<_>>() {
        for index in 0..2 {
            let inner = outer
                .operand(index)
                .as_inst()
                .filter(|&inner| is_arithmetic(inner) && !reassociates(inner));
            if let Some((inner, operation)) =
                inner.and_then(|inner| Some((inner, Operation::of_plain(inner)?)))
            {
                seal(inner, operation);
                changed = true;
            }
        }
    }
    changed
}

/// In a file compiled with the `assumed` flags, seals whatever clang made without them: the precise regions.
pub fn seal_regions(function: Function, assumed: FastMath) {
    // Clang gives a call of a function the file's flags wherever it stands, so all count as precise.
    for call in function.calls().filter(|call| call.intrinsic_name().is_none()).collect::<Vec<_>>()
    {
        if Operation::of(call).is_none() {
            call.set_fast_math_bits(0);
            inline_wrapper(call, 0);
        }
    }
    let assumed = FastMath(assumed.0 & CONTAGIOUS.0);
    for inst in function.insts().collect::<Vec<_>>() {
        let is_precise = |operation: &Operation| match operation.op {
            // The test has no flags of its own. Whoever writes one wants the true answer.
            Op::Class(_) => true,
            _ => inst.fast_math_bits().is_some() && !operation.flags.contains(assumed),
        };
        if let Some(operation) = Operation::of(inst).filter(is_precise) {
            seal(inst, operation);
        }
    }
    forget_value_classes(function);
}

/// Inlines a precise form of `std::isnan` or `_mm_add_pd`, and of the helpers that it is made of.
fn inline_wrapper(call: Inst, depth: usize) {
    let mark = if depth == 0 { Request::WRAPPER } else { "alwaysinline" };
    let is_part = |callee: Function| callee.attributes().has(mark) && !callee.is_declaration();
    if depth < simd::MAX_NESTING && call.callee().is_some_and(is_part) {
        inline_without(call, FastMath::FAST, |inner| inline_wrapper(inner, depth + 1));
    }
}

/// Inlines a copy of the callee that lacks some flags, because the inliner would fold by them.
/// `prepare` is given each call in the copy.
pub fn inline_without<'m>(call: Inst<'m>, flags: FastMath, prepare: impl Fn(Inst<'m>)) -> bool {
    let Some(callee) = call.callee() else { return false };
    let copy = callee.duplicate();
    copy.calls().collect::<Vec<_>>().into_iter().for_each(prepare);
    copy.insts().for_each(|inst| inst.set_fast_math_bits(flags_of(inst).without(flags).0));
    call.set_callee(copy);
    if flags.contains(FastMath::NNAN) {
        forget_value_classes(copy);
    }
    let is_inlined = call.inline();
    if !is_inlined {
        call.set_callee(callee);
    }
    copy.erase_if_unused();
    is_inlined
}

/// Clang promises from the command line alone that no parameter or result is a NaN or infinite.
fn forget_value_classes(function: Function) {
    let slots = |count: usize| (0..count).map(Slot::Parameter).chain([Slot::Return]);
    slots(function.parameters().len())
        .for_each(|slot| function.attributes_of(slot).remove("nofpclass"));
    for call in function.call_sites().into_iter().chain(function.calls()) {
        slots(call.arguments().len()).for_each(|slot| call.attributes_of(slot).remove("nofpclass"));
        if let Some(callee) = call.callee().filter(|callee| !callee.is_intrinsic()) {
            slots(callee.parameters().len())
                .for_each(|slot| callee.attributes_of(slot).remove("nofpclass"));
        }
    }
    for call in function.call_sites() {
        call.set_fast_math_bits(flags_of(call).without(FastMath::NNAN | FastMath::NINF).0);
    }
}
