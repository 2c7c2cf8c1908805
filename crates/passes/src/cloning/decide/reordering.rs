//! Loops whose result depends on their vector width, and so would differ from clone to clone.
//!
//! A pragma (`omp simd`, `clang loop vectorize`) lets LLVM reorder floating-point sums, and it
//! reorders `fmin` and `fmax` unasked, which changes the zero that they pick.

use tailor_llvm::{Function, Inst, Loop, Metadata, Opcode, Recurrence};

use crate::ir::hints;
use crate::pass::Context;
use crate::sums;

/// Whether the hints let LLVM reorder sums.
pub fn licenses(hints: &[Metadata]) -> bool {
    hints::value(hints, hints::ENABLE) == Some(1) || hints::value(hints, hints::WIDTH) > Some(1)
}

pub fn is_extremum(call: Inst) -> bool {
    matches!(call.intrinsic_name(), Some("llvm.minnum" | "llvm.maxnum"))
}

/// Whether a function may hold such a loop. If so, this puts its loops in the form that tells.
pub fn is_suspect<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let mut loops = function.blocks().filter_map(|block| block.terminator()?.metadata("llvm.loop"));
    let is_suspect = loops.any(|id| licenses(&id.operands())) || function.calls().any(is_extremum);
    if is_suspect {
        cx.run(function, "loop-simplify");
    }
    is_suspect
}

pub fn depends_on_width(at: Loop) -> bool {
    let is_ordered = |(phi, kind): (Inst, Recurrence)| {
        phi.ty().scalar().is_float()
            && !sums::is_carried(phi)
            && !matches!(kind, Recurrence::Reduction | Recurrence::Delayed)
    };
    // LLVM may yet turn a sum that is kept in memory into a phi.
    let sums_in_memory = |inst: Inst| {
        inst.opcode() == Opcode::LLVMStore
            && inst.operand(0).ty().is_float()
            && inst.operand(1).as_inst().is_none_or(|address| !at.contains(address.block()))
    };
    let (hints, recurrences) = (at.hints(), at.recurrences());
    let ordered: Vec<_> = recurrences.into_iter().filter(|&found| is_ordered(found)).collect();
    if hints::value(&hints, hints::IS_VECTORIZED) == Some(1) {
        false
    } else if licenses(&hints) {
        !ordered.is_empty() || at.insts().any(sums_in_memory)
    } else {
        // With any other ordered value, the loop is not vectorized at all.
        !ordered.is_empty() && ordered.iter().all(|&(_, kind)| kind == Recurrence::Extremum)
    }
}

pub fn is_in<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    is_suspect(cx, function) && cx.host.analyze(function).loops().into_iter().any(depends_on_width)
}
