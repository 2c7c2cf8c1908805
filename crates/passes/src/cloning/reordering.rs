//! Loops whose result depends on their vector width, and so would differ from clone to clone.
//!
//! A pragma (`omp simd`, `clang loop vectorize`) lets LLVM reorder floating-point sums, and it
//! reorders `fmin` and `fmax` unasked, which changes the zero that they pick.

use tailor_llvm::{Function, Inst, Loop, Metadata, Module, Opcode, Recurrence};

use crate::context::Context;

const ENABLE: &str = "llvm.loop.vectorize.enable";
const WIDTH: &str = "llvm.loop.vectorize.width";
pub const INTERLEAVE: &str = "llvm.loop.interleave.count";

/// The most lanes for which LLVM adds no second, target-dependent vector loop for the remainder.
const FIXED_WIDTH: u64 = 8;

pub fn hint<'m>(module: Module<'m>, name: &str, bits: u32, value: u64) -> Metadata<'m> {
    module.metadata_node(&[module.metadata_text(name), module.int(bits).constant(value).into()])
}

pub fn hint_name(hint: Metadata) -> Option<String> {
    hint.operands().first()?.as_text()
}

/// The number that a loop's hint of this name carries.
pub fn hint_value(hints: &[Metadata], name: &str) -> Option<u64> {
    let hint = hints.iter().find(|&&hint| hint_name(hint).as_deref() == Some(name))?;
    hint.operands().get(1)?.as_value()?.as_u64()
}

fn licenses(hints: &[Metadata]) -> bool {
    hint_value(hints, ENABLE) == Some(1) || hint_value(hints, WIDTH) > Some(1)
}

/// Whether a function may hold such a loop. If so, this puts its loops in the form that tells.
fn is_suspect<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    let mut loops = function.blocks().filter_map(|block| block.terminator()?.metadata("llvm.loop"));
    let is_extremum =
        |call: Inst| matches!(call.intrinsic_name(), Some("llvm.minnum" | "llvm.maxnum"));
    let is_suspect = loops.any(|id| licenses(&id.operands())) || function.calls().any(is_extremum);
    if is_suspect {
        cx.run(function, "loop-simplify");
    }
    is_suspect
}

fn depends_on_width(at: Loop) -> bool {
    let is_ordered = |(phi, kind): (Inst, Recurrence)| {
        phi.ty().scalar().is_float() && !matches!(kind, Recurrence::Reduction | Recurrence::Delayed)
    };
    // LLVM may yet turn a sum that is kept in memory into a phi.
    let sums_in_memory = |inst: Inst| {
        inst.opcode() == Opcode::LLVMStore
            && inst.operand(0).ty().is_float()
            && inst.operand(1).as_inst().is_none_or(|address| !at.contains(address.block()))
    };
    let (hints, recurrences) = (at.hints(), at.recurrences());
    let ordered: Vec<_> = recurrences.into_iter().filter(|&found| is_ordered(found)).collect();
    if hint_value(&hints, "llvm.loop.isvectorized") == Some(1) {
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

/// Gives each such loop one shape, which is the same in every version of the function.
pub fn fix_widths<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    if !is_suspect(cx, function) {
        return;
    }
    for at in cx.host.analyze(function).loops().into_iter().filter(|&at| depends_on_width(at)) {
        let mut hints = at.hints();
        // A loop without a pragma is kept scalar: one of ours would license more than LLVM may do.
        let limit = if licenses(&hints) { FIXED_WIDTH } else { 1 };
        let width = hint_value(&hints, WIDTH)
            .filter(|&width| width != 0)
            .map_or(limit, |width| width.min(limit));
        hints.retain(|&hint| {
            hint_name(hint).is_none_or(|name| ![ENABLE, WIDTH, INTERLEAVE].contains(&name.as_str()))
        });
        for (name, bits, value) in
            [(ENABLE, 1, (width > 1).into()), (WIDTH, 32, width), (INTERLEAVE, 32, 1)]
        {
            hints.push(hint(cx.module, name, bits, value));
        }
        at.set_hints(&hints);
    }
}
