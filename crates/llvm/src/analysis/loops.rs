//! Loops, and what the vectorizer would find in them.

use std::marker::PhantomData;

use llvm_sys::prelude::*;

use super::{Analysis, mixed_accesses};
use crate::ir::{Block, Inst, Metadata, Opcode, Value};
use crate::pass::RawHost;

unsafe extern "C" {
    fn tailor_loop_parent(at: *mut RawLoop) -> *mut RawLoop;
    fn tailor_loop_is_innermost(at: *mut RawLoop) -> bool;
    fn tailor_loop_block(at: *mut RawLoop, index: usize) -> LLVMBasicBlockRef;
    fn tailor_loop_preheader(at: *mut RawLoop) -> LLVMBasicBlockRef;
    fn tailor_loop_is_simplified(at: *mut RawLoop) -> bool;
    fn tailor_loop_stride(host: *mut RawHost, at: *mut RawLoop, access: LLVMValueRef) -> i64;
    fn tailor_loop_fixed_trips(host: *mut RawHost, at: *mut RawLoop) -> u32;
    fn tailor_loop_size(at: *mut RawLoop) -> usize;
    fn tailor_loop_contains(at: *mut RawLoop, block: LLVMBasicBlockRef) -> bool;
    fn tailor_loop_hints(at: *mut RawLoop) -> LLVMMetadataRef;
    fn tailor_loop_set_hints(at: *mut RawLoop, hints: LLVMMetadataRef);
    fn tailor_loop_is_countable(host: *mut RawHost, at: *mut RawLoop) -> bool;
    fn tailor_loop_max_trips(host: *mut RawHost, at: *mut RawLoop) -> u32;
    fn tailor_loop_memory_vectorizes(host: *mut RawHost, at: *mut RawLoop) -> bool;
    fn tailor_loop_has_exact_count(host: *mut RawHost, at: *mut RawLoop) -> bool;
    fn tailor_loop_reads_own_stores(
        host: *mut RawHost,
        at: *mut RawLoop,
        load: LLVMValueRef,
    ) -> bool;
    fn tailor_loop_expand_count(host: *mut RawHost, at: *mut RawLoop) -> LLVMValueRef;
    fn tailor_loop_version(host: *mut RawHost, at: *mut RawLoop) -> *mut RawLoop;
    fn tailor_loop_recurrence(
        host: *mut RawHost,
        at: *mut RawLoop,
        phi: LLVMValueRef,
    ) -> Recurrence;
}

/// `llvm::Loop`.
pub(super) enum RawLoop {}

/// How a value is carried from one iteration of a loop to the next.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Recurrence {
    Induction,
    /// A reduction that may be done in any order.
    Reduction,
    /// A floating-point reduction or induction whose result depends on the order.
    OrderedReduction,
    /// A reduction by `fmin` or `fmax`. The order decides only the sign of a zero result.
    Extremum,
    /// A value of an earlier iteration.
    Delayed,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Loop<'a, 'm> {
    host: *mut RawHost,
    raw: *mut RawLoop,
    lifetime: PhantomData<&'a Analysis<'m>>,
}

impl<'m> Loop<'_, 'm> {
    pub(super) fn new(host: *mut RawHost, raw: *mut RawLoop) -> Option<Self> {
        (!raw.is_null()).then_some(Self { host, raw, lifetime: PhantomData })
    }

    pub fn parent(self) -> Option<Self> {
        Self::new(self.host, unsafe { tailor_loop_parent(self.raw) })
    }

    pub fn is_innermost(self) -> bool {
        unsafe { tailor_loop_is_innermost(self.raw) }
    }

    pub fn header(self) -> Block<'m> {
        Block::new(unsafe { tailor_loop_block(self.raw, 0) })
    }

    pub fn preheader(self) -> Option<Block<'m>> {
        Block::nullable(unsafe { tailor_loop_preheader(self.raw) })
    }

    /// The loop's blocks, those of inner loops included.
    pub fn blocks(self) -> Vec<Block<'m>> {
        let size = unsafe { tailor_loop_size(self.raw) };
        (0..size).map(|index| Block::new(unsafe { tailor_loop_block(self.raw, index) })).collect()
    }

    pub fn insts(self) -> impl Iterator<Item = Inst<'m>> + use<'m> {
        self.blocks().into_iter().flat_map(Block::insts)
    }

    pub fn contains(self, block: Block<'m>) -> bool {
        unsafe { tailor_loop_contains(self.raw, block.0) }
    }

    /// Whether the loop has a preheader, one latch, and exits that nothing else leads to.
    pub fn is_simplified(self) -> bool {
        unsafe { tailor_loop_is_simplified(self.raw) }
    }

    /// The last instruction of a block that goes back to the header. It has the loop's place in the source.
    pub fn back_branch(self) -> Inst<'m> {
        let latch = self.header().predecessors().into_iter().find(|&block| self.contains(block));
        latch.and_then(Block::terminator).expect("a loop goes back to its header")
    }

    /// The blocks outside the loop that it branches to, each once.
    pub fn exits(self) -> Vec<Block<'m>> {
        let mut seen = std::collections::HashSet::new();
        let next = self.blocks().into_iter().flat_map(Block::successors);
        next.filter(|&block| !self.contains(block) && seen.insert(block)).collect()
    }

    /// By how many bytes a load or store moves on in each iteration, if that is a constant other than zero.
    pub fn stride(self, access: Inst<'m>) -> Option<i64> {
        Some(unsafe { tailor_loop_stride(self.host, self.raw, access.0) }).filter(|&by| by != 0)
    }

    /// The number of iterations, if it is a constant.
    pub fn fixed_trips(self) -> Option<u32> {
        Some(unsafe { tailor_loop_fixed_trips(self.host, self.raw) }).filter(|&trips| trips != 0)
    }

    /// The nodes in the loop's `llvm.loop` metadata.
    pub fn hints(self) -> Vec<Metadata<'m>> {
        let id = Metadata::nullable(unsafe { tailor_loop_hints(self.raw) });
        id.map(|id| id.operands().split_off(1)).unwrap_or_default()
    }

    pub fn set_hints(self, hints: &[Metadata<'m>]) {
        let id = self.header().function().module().loop_metadata(hints);
        unsafe { tailor_loop_set_hints(self.raw, id.0) }
    }

    /// Whether the number of iterations is known on entry, at least after a test that nothing wraps.
    pub fn is_countable(self) -> bool {
        unsafe { tailor_loop_is_countable(self.host, self.raw) }
    }

    /// A constant bound on the number of iterations.
    pub fn max_trips(self) -> Option<u32> {
        Some(unsafe { tailor_loop_max_trips(self.host, self.raw) }).filter(|&trips| trips != 0)
    }

    /// Whether the loop's memory accesses allow vectorizing, with run-time checks if need be.
    /// False for a loop that is not in `loop-simplify` form.
    pub fn memory_vectorizes(self) -> bool {
        !self.has_hidden_overlap() && unsafe { tailor_loop_memory_vectorizes(self.host, self.raw) }
    }

    /// Whether accesses through one pointer reach into another iteration's. LLVM looks at only one
    /// of them, and so may find no dependence.
    pub fn has_hidden_overlap(self) -> bool {
        let is_past_step = |(access, bytes): (Inst<'m>, u64)| {
            self.stride(access).is_none_or(|stride| stride.unsigned_abs() < bytes)
        };
        mixed_accesses(self.insts()).into_iter().any(is_past_step)
    }

    /// Whether the loop is in `loop-simplify` form, leaves only from its latch, and its count is known on entry.
    pub fn has_exact_count(self) -> bool {
        unsafe { tailor_loop_has_exact_count(self.host, self.raw) }
    }

    /// Whether a load may read what the loop has stored, even once `version` has ruled out what it can.
    pub fn reads_own_stores(self, load: Inst<'m>) -> bool {
        !self.memory_vectorizes()
            || unsafe { tailor_loop_reads_own_stores(self.host, self.raw, load.0) }
    }

    /// Guards a loop in LCSSA form by the run-time checks that vectorizing it would need, if there are any.
    /// Returns the copy that runs when they fail. Loops and dominators stay valid.
    pub fn version(self) -> Option<Self> {
        assert!(self.has_exact_count() && self.memory_vectorizes());
        Self::new(self.host, unsafe { tailor_loop_version(self.host, self.raw) })
    }

    /// Computes, in the preheader, how often the loop will go back to its header. The result has 64 bits.
    pub fn expand_count(self) -> Value<'m> {
        assert!(self.has_exact_count());
        Value::new(unsafe { tailor_loop_expand_count(self.host, self.raw) })
    }

    /// What each phi of the header does. All are `Other` unless the loop is in `loop-simplify` form.
    pub fn recurrences(self) -> Vec<(Inst<'m>, Recurrence)> {
        let phis = self.header().insts().take_while(|inst| inst.opcode() == Opcode::LLVMPHI);
        phis.map(|phi| (phi, unsafe { tailor_loop_recurrence(self.host, self.raw, phi.0) }))
            .collect()
    }
}
