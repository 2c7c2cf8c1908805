//! Loops whose pragma (`omp simd`, `clang loop vectorize`) lets LLVM reorder floating-point sums.
//!
//! Such a loop's result depends on its vector width, so it would differ from clone to clone.

use tailor_llvm::{Function, Inst, Loop, Metadata, Opcode, Recurrence};

use crate::context::Context;

const ENABLE: &str = "llvm.loop.vectorize.enable";
const WIDTH: &str = "llvm.loop.vectorize.width";
const INTERLEAVE: &str = "llvm.loop.interleave.count";

/// The most lanes for which LLVM adds no second, target-dependent vector loop for the remainder.
const FIXED_WIDTH: u64 = 8;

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

fn has_license(function: Function) -> bool {
    let mut loops = function.blocks().filter_map(|block| block.terminator()?.metadata("llvm.loop"));
    loops.any(|id| licenses(&id.operands()))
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
    licenses(&at.hints())
        && (at.recurrences().into_iter().any(is_ordered) || at.insts().any(sums_in_memory))
}

pub fn is_licensed_in<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    has_license(function) && cx.host.analyze(function).loops().into_iter().any(depends_on_width)
}

/// Gives each such loop one shape, which is the same in every version of the function.
pub fn fix_widths<'m>(cx: &Context<'_, 'm>, function: Function<'m>) {
    if !has_license(function) {
        return;
    }
    let module = cx.module;
    for at in cx.host.analyze(function).loops().into_iter().filter(|&at| depends_on_width(at)) {
        let mut hints = at.hints();
        let width = hint_value(&hints, WIDTH)
            .filter(|&width| width != 0)
            .map_or(FIXED_WIDTH, |width| width.min(FIXED_WIDTH));
        hints.retain(|&hint| {
            hint_name(hint).is_none_or(|name| ![ENABLE, WIDTH, INTERLEAVE].contains(&name.as_str()))
        });
        for (name, bits, value) in [(ENABLE, 1, 1), (WIDTH, 32, width), (INTERLEAVE, 32, 1)] {
            hints.push(module.metadata_node(&[
                module.metadata_text(name),
                module.int(bits).constant(value).into(),
            ]));
        }
        at.set_hints(&hints);
    }
}
