//! Makes SIMD intrinsics follow the environment at their call.
//!
//! Most are wrappers in clang's headers, compiled before any pragma was seen. They are inlined at once, so that their
//! operations fall inside the caller's region.

use std::collections::HashMap;

use tailor_llvm::{Builder, Function, Inst, Opcode};
use tailor_model::fp::{Env, Request};

use super::lift;
use super::operation::Operation;
use super::widen::idle_operand;
use crate::context::Context;

/// How deep wrappers call other wrappers, at most.
pub const MAX_NESTING: usize = 8;

/// A flattened copy of each wrapper, with or without idle lanes.
#[derive(Default)]
pub struct Wrappers<'m>(HashMap<(Function<'m>, bool), Function<'m>>);

fn wrapper(call: Inst<'_>) -> Option<Function<'_>> {
    call.callee()
        .filter(|callee| !callee.is_declaration() && callee.attributes().has("alwaysinline"))
}

impl<'m> Wrappers<'m> {
    /// Inlines a call that the front end has marked as one of a SIMD intrinsic.
    pub fn inline(&mut self, cx: &Context<'_, 'm>, call: Inst<'m>, env: &Env) {
        let Some(original) =
            wrapper(call).filter(|wrapper| wrapper.attributes().has(Request::WRAPPER))
        else {
            return;
        };
        let idles = env.except.is_none() && original.name().contains("_mask");
        let copy = *self.0.entry((original, idles)).or_insert_with(|| flatten(cx, original, idles));
        call.set_callee(copy);
        if !call.inline() {
            call.set_callee(original);
        }
    }

    pub fn erase(self) {
        for copy in self.0.into_values() {
            copy.erase_if_unused();
        }
    }
}

fn flatten<'m>(cx: &Context<'_, 'm>, original: Function<'m>, idles: bool) -> Function<'m> {
    let copy = original.duplicate();
    for _ in 0..MAX_NESTING {
        for call in copy.calls().filter(|&call| wrapper(call).is_some()).collect::<Vec<_>>() {
            call.inline();
        }
    }
    if idles {
        cx.run(copy, "sroa,instsimplify");
        for select in
            copy.insts().filter(|inst| inst.opcode() == Opcode::LLVMSelect).collect::<Vec<_>>()
        {
            idle_masked_lanes(select);
        }
    }
    copy
}

/// The headers compute every lane and then select. This makes the lanes that are not selected raise nothing.
fn idle_masked_lanes(select: Inst) -> Option<()> {
    let computed = select.operand(1).as_inst()?;
    let operation = lift::constrained(computed).or_else(|| Operation::of_plain(computed))?;
    let mask = select.operand(0);
    // A scalar operation's result is also put into a vector, whose lane the selected value then overwrites.
    let is_select = |user: Inst| user == select || user.opcode() == Opcode::LLVMInsertElement;
    computed.users().into_iter().all(|user| user.as_inst().is_some_and(is_select)).then_some(())?;
    let builder = Builder::before(select);
    let operands =
        operation.operands.iter().map(|&operand| match operand.ty().lanes() == mask.ty().lanes() {
            true if !(operand.is_constant() && operand.ty().int_bits().is_some()) => {
                idle_operand(&builder, operand, mask)
            }
            _ => operand,
        });
    let operands: Vec<_> = operands.collect();
    let masked = builder.copy_of(computed);
    operands
        .into_iter()
        .enumerate()
        .for_each(|(index, operand)| masked.set_operand(index, operand));
    select.set_operand(1, masked);
    computed.replace_with(computed.ty().zero());
    Some(())
}
