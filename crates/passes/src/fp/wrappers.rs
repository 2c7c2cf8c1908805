//! Inlines wrappers, so that their operations become their caller's.
//!
//! SIMD intrinsics and the overloads of `<cmath>` are functions in headers, compiled before any
//! pragma or option of their caller was seen.

use std::collections::HashMap;

use tailor_llvm::{Builder, Function, Inst, Opcode};
use tailor_model::fp::FastMath;

use super::lift;
use super::operation::Operation;
use super::widen::idle_operand;
use crate::ir::float::{admit_any_in_call, admit_any_in_function, drop_flags};
use crate::ir::{Facts, names};
use crate::pass::Context;

/// Inlines a prepared copy of each wrapper, because the inliner would fold by the original's flags.
pub struct Wrappers<'m> {
    dropped: FastMath,
    /// Whether a call in a wrapper is inlined with it.
    is_part: fn(Inst) -> bool,
    /// Each wrapper's copy, with or without idle lanes. `None` while it is being made.
    copies: HashMap<(Function<'m>, bool), Option<Function<'m>>>,
}

/// Whether the front end has marked the callee as a wrapper.
pub fn is_of_wrapper(call: Inst) -> bool {
    call.callee().is_some_and(|callee| !callee.is_declaration() && callee.has_fact(names::WRAPPER))
}

/// Whether the callee is one of the helpers that wrappers are made of.
pub fn is_part(call: Inst) -> bool {
    call.callee()
        .is_some_and(|callee| !callee.is_declaration() && callee.attributes().has("alwaysinline"))
}

impl<'m> Wrappers<'m> {
    /// What is inlined loses the `dropped` flags.
    pub fn new(dropped: FastMath, is_part: fn(Inst) -> bool) -> Self {
        Self { dropped, is_part, copies: HashMap::new() }
    }

    pub fn inline(&mut self, call: Inst<'m>) {
        self.inline_as(call, None);
    }

    /// The same, and the lanes that a mask leaves out raise nothing.
    pub fn inline_with_idle_lanes(&mut self, cx: &Context<'_, 'm>, call: Inst<'m>) {
        self.inline_as(call, Some(cx));
    }

    /// Inlines every part that a function calls.
    pub fn inline_parts(&mut self, function: Function<'m>) {
        for call in function.calls().filter(|&call| (self.is_part)(call)).collect::<Vec<_>>() {
            self.inline(call);
        }
    }

    fn inline_as(&mut self, call: Inst<'m>, idling: Option<&Context<'_, 'm>>) {
        let Some(original) = call.callee() else { return };
        let key = (original, idling.is_some());
        if !self.copies.contains_key(&key) {
            self.copies.insert(key, None);
            let copy = self.prepare(original, idling);
            self.copies.insert(key, Some(copy));
        }
        // Wrappers that call each other stay calls.
        let Some(copy) = self.copies[&key] else { return };
        call.set_callee(copy);
        if self.dropped.contains(FastMath::NNAN) {
            forget_value_classes(copy);
        }
        if !call.inline() {
            call.set_callee(original);
        }
    }

    fn prepare(
        &mut self,
        original: Function<'m>,
        idling: Option<&Context<'_, 'm>>,
    ) -> Function<'m> {
        let copy = original.duplicate();
        self.inline_parts(copy);
        for inst in copy.insts() {
            drop_flags(inst, self.dropped);
        }
        let selects = || copy.insts().filter(|inst| inst.opcode() == Opcode::LLVMSelect);
        if let Some(cx) = idling.filter(|_| selects().next().is_some()) {
            cx.run(copy, "sroa,instsimplify");
            for select in selects().collect::<Vec<_>>() {
                idle_masked_lanes(select);
            }
        }
        copy
    }
}

impl Drop for Wrappers<'_> {
    fn drop(&mut self) {
        for copy in self.copies.values().flatten() {
            copy.erase_if_unused();
        }
    }
}

/// Lets NaNs and infinities into and out of a function, and of what it calls directly.
pub fn forget_value_classes(function: Function) {
    admit_any_in_function(function);
    for call in function.call_sites().into_iter().chain(function.calls()) {
        admit_any_in_call(call);
        call.callee()
            .into_iter()
            .filter(|callee| !callee.is_intrinsic())
            .for_each(admit_any_in_function);
    }
    for call in function.call_sites() {
        drop_flags(call, FastMath::FINITE);
    }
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
