//! Changes to the control flow of one function.

use llvm_sys::prelude::*;

use crate::ffi::count;
use crate::ir::{Block, Function, Inst, Opcode, Value};

unsafe extern "C" {
    fn tailor_remove_dead_blocks(function: LLVMValueRef);
    fn tailor_insert_block_on_edge(from: LLVMBasicBlockRef, index: u32) -> LLVMBasicBlockRef;
    fn tailor_replace_and_simplify(old: LLVMValueRef, new: LLVMValueRef);
    fn tailor_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    fn tailor_end_block_at(inst: LLVMValueRef);
    fn tailor_invoke_to_call(invoke: LLVMValueRef) -> LLVMValueRef;
    fn tailor_expand_atomic_update(update: LLVMValueRef);
}

impl Function<'_> {
    /// Folds branches on constants, and deletes the blocks that nothing reaches.
    pub fn remove_dead_blocks(self) {
        unsafe { tailor_remove_dead_blocks(self.0) }
    }
}

impl Block<'_> {
    /// Whether `insert_block_on_edge` works for the edges out of this block.
    pub fn has_plain_edges(self) -> bool {
        self.terminator()
            .is_some_and(|end| matches!(end.opcode(), Opcode::LLVMBr | Opcode::LLVMSwitch))
    }

    /// Puts a new block on the edge to the successor of this index.
    pub fn insert_block_on_edge(self, index: usize) -> Self {
        assert!(self.has_plain_edges() && index < self.successors().len());
        Self::new(unsafe { tailor_insert_block_on_edge(self.0, count(index)) })
    }
}

impl<'m> Inst<'m> {
    /// Like `replace_with`, and also folds the users that become trivial, which erases them.
    pub fn replace_and_simplify(self, new: Value<'m>) {
        assert_eq!(self.ty(), new.ty(), "a replacement must keep the type");
        unsafe { tailor_replace_and_simplify(self.0, new.0) }
    }

    /// Moves this instruction and those after it to a new block, which the old one branches to.
    pub fn split_block(self) -> Block<'m> {
        Block::new(unsafe { tailor_split_block(self.0) })
    }

    /// Replaces this instruction and the rest of its block by `unreachable`.
    pub fn end_block_here(self) {
        unsafe { tailor_end_block_at(self.0) }
    }

    /// Replaces an invoke by a call, and returns that. Any other instruction stays.
    pub fn without_unwinding(self) -> Self {
        match self.opcode() {
            Opcode::LLVMInvoke => Self::new(unsafe { tailor_invoke_to_call(self.0) }),
            _ => self,
        }
    }

    /// Replaces an `atomicrmw` by a loop that computes the new value and tries to exchange it.
    pub fn expand_atomic_update(self) {
        assert!(self.opcode() == Opcode::LLVMAtomicRMW, "only an atomicrmw can be expanded");
        unsafe { tailor_expand_atomic_update(self.0) }
    }
}
