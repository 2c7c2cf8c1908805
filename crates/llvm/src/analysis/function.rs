//! Dominators, frequencies and costs of one function.

use llvm_sys::prelude::*;

use super::loops::{Loop, RawLoop};
use crate::ir::{Block, Function, Inst, Value};
use crate::pass::{Host, RawHost};

unsafe extern "C" {
    fn tailor_forget_analyses(host: *mut RawHost, function: LLVMValueRef);
    fn tailor_is_worth_inlining(
        host: *mut RawHost,
        call: LLVMValueRef,
        speed: u8,
        size: u8,
    ) -> bool;
    fn tailor_block_frequency(host: *mut RawHost, block: LLVMBasicBlockRef) -> f64;
    fn tailor_dominates(host: *mut RawHost, first: LLVMValueRef, second: LLVMValueRef) -> bool;
    fn tailor_block_dominates(
        host: *mut RawHost,
        first: LLVMBasicBlockRef,
        second: LLVMBasicBlockRef,
    ) -> bool;
    fn tailor_may_conflict(host: *mut RawHost, first: LLVMValueRef, second: LLVMValueRef) -> bool;
    fn tailor_instruction_cost(host: *mut RawHost, inst: LLVMValueRef) -> i64;
    fn tailor_loop_of(host: *mut RawHost, block: LLVMBasicBlockRef) -> *mut RawLoop;
}

/// The analyses of one function, computed on demand and forgotten when this is dropped.
/// While it lives, the function's control flow must not change, and it must be the only one
/// for its function.
pub struct Analysis<'m> {
    pub(super) host: *mut RawHost,
    function: Function<'m>,
}

impl Drop for Analysis<'_> {
    fn drop(&mut self) {
        unsafe { tailor_forget_analyses(self.host, self.function.0) }
    }
}

impl<'m> Host<'m> {
    pub fn analyze(&self, function: Function<'m>) -> Analysis<'m> {
        assert!(!function.is_declaration(), "only a definition can be analyzed");
        unsafe { tailor_forget_analyses(self.raw, function.0) };
        Analysis { host: self.raw, function }
    }

    /// Whether LLVM's inliner would take this call at the current optimization level.
    pub fn is_worth_inlining(&self, call: Inst<'m>) -> bool {
        unsafe {
            tailor_is_worth_inlining(self.raw, call.call(), self.speed_level(), self.size_level())
        }
    }
}

impl<'m> Analysis<'m> {
    /// How often a block runs for each call of the function, by profile or by estimate.
    pub fn frequency(&self, block: Block<'m>) -> f64 {
        unsafe { tailor_block_frequency(self.host, block.0) }
    }

    pub fn dominates(&self, definition: Value<'m>, user: Inst<'m>) -> bool {
        unsafe { tailor_dominates(self.host, definition.0, user.0) }
    }

    /// Whether every path to the second block's end goes through the first.
    pub fn precedes(&self, first: Block<'m>, second: Block<'m>) -> bool {
        unsafe { tailor_block_dominates(self.host, first.0, second.0) }
    }

    /// Whether one of two instructions may write what the other reads or writes, or either is volatile or atomic.
    pub fn may_conflict(&self, first: Inst<'m>, second: Inst<'m>) -> bool {
        unsafe { tailor_may_conflict(self.host, first.0, second.0) }
    }

    /// An instruction's reciprocal throughput on the function's target, if LLVM can price it.
    pub fn cost(&self, inst: Inst<'m>) -> Option<u32> {
        u32::try_from(unsafe { tailor_instruction_cost(self.host, inst.0) }).ok()
    }

    /// The innermost loop that holds a block.
    pub fn loop_of(&self, block: Block<'m>) -> Option<Loop<'_, 'm>> {
        Loop::new(self.host, unsafe { tailor_loop_of(self.host, block.0) })
    }

    /// Every loop, in the order of their headers.
    pub fn loops(&self) -> Vec<Loop<'_, 'm>> {
        let headed_by = |block| self.loop_of(block).filter(|found| found.header() == block);
        self.function.blocks().filter_map(headed_by).collect()
    }
}
