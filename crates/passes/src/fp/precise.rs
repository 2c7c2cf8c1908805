//! Keeps precise operations precise among fast-math ones.
//!
//! LLVM often reassociates on the outer operation's flags alone, and folds a NaN test because its operand was computed
//! under `nnan`. A sealed carrier is opaque to both.

use tailor_llvm::{Function, Inst, Opcode};
use tailor_model::fp::{FastMath, Op};

use super::operation::{Emitter, Operation, respell};
use super::wrappers::{self, Wrappers};
use crate::ir::float::{flags_of, set_flags};
use crate::pass::Context;

/// The flags by which LLVM rewrites an operation's neighbours too.
const CONTAGIOUS: FastMath = FastMath::REASSOC.union(FastMath::FINITE);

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
pub fn seal_regions<'m>(function: Function<'m>, assumed: FastMath) {
    let mut wrappers = Wrappers::new(FastMath::FAST, wrappers::is_part);
    // Clang gives a call of a function the file's flags wherever it stands, so all count as precise.
    for call in function.calls().filter(|call| call.intrinsic_name().is_none()).collect::<Vec<_>>()
    {
        if Operation::of(call).is_none() {
            set_flags(call, FastMath::empty());
            if wrappers::is_of_wrapper(call) {
                wrappers.inline(call);
            }
        }
    }
    drop(wrappers);
    let assumed = assumed & CONTAGIOUS;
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
    wrappers::forget_value_classes(function);
}
