//! Basic blocks.

use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Function, Inst, Value};
use crate::ffi::handle;

unsafe extern "C" {
    fn tailor_replace_phi_predecessor(
        block: LLVMBasicBlockRef,
        old: LLVMBasicBlockRef,
        new: LLVMBasicBlockRef,
    );
    fn tailor_first_insertion_point(block: LLVMBasicBlockRef) -> LLVMValueRef;
}

handle!(Block(LLVMBasicBlockRef));

impl<'m> Block<'m> {
    pub fn function(self) -> Function<'m> {
        Function::new(unsafe { LLVMGetBasicBlockParent(self.0) })
    }

    /// Every instruction. The loop may erase the one it is at, but not the one after.
    pub fn insts(self) -> impl Iterator<Item = Inst<'m>> {
        successors(Inst::nullable(unsafe { LLVMGetFirstInstruction(self.0) }), |inst| inst.next())
    }

    pub fn phis(self) -> impl Iterator<Item = Inst<'m>> {
        self.insts().take_while(|inst| inst.opcode() == crate::Opcode::LLVMPHI)
    }

    pub fn terminator(self) -> Option<Inst<'m>> {
        Inst::nullable(unsafe { LLVMGetBasicBlockTerminator(self.0) })
    }

    pub fn successors(self) -> Vec<Self> {
        let Some(end) = self.terminator() else { return Vec::new() };
        let size = unsafe { LLVMGetNumSuccessors(end.0) };
        (0..size).map(|index| Self::new(unsafe { LLVMGetSuccessor(end.0, index) })).collect()
    }

    /// Makes this block's phis take from `new` what they took from `old`.
    pub fn replace_phi_predecessor(self, old: Self, new: Self) {
        unsafe { tailor_replace_phi_predecessor(self.0, old.0, new.0) }
    }

    /// The blocks that branch here, once for each edge.
    pub fn predecessors(self) -> Vec<Self> {
        let users = Value::new(unsafe { LLVMBasicBlockAsValue(self.0) }).users();
        users.into_iter().filter_map(Value::as_inst).map(Inst::block).collect()
    }

    /// The first instruction that others may precede: it follows the phis, a landing pad and the entry's allocas.
    pub fn first_insertion_point(self) -> Option<Inst<'m>> {
        Inst::nullable(unsafe { tailor_first_insertion_point(self.0) })
    }
}
