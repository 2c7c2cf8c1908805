//! Answers from LLVM's analyses.

use std::ffi::c_void;
use std::marker::PhantomData;

use llvm_sys::prelude::*;

use crate::plugin::{Host, RawHost};
use crate::{Block, Function, Inst, Metadata, Value};

type RawLoop = *mut c_void;

unsafe extern "C" {
    fn tailor_forget_analyses(host: RawHost, function: LLVMValueRef);
    fn tailor_block_frequency(host: RawHost, block: LLVMBasicBlockRef) -> f64;
    fn tailor_dominates(host: RawHost, first: LLVMValueRef, second: LLVMValueRef) -> bool;
    fn tailor_instruction_cost(host: RawHost, inst: LLVMValueRef) -> i64;
    fn tailor_loop_of(host: RawHost, block: LLVMBasicBlockRef) -> RawLoop;
    fn tailor_loop_parent(at: RawLoop) -> RawLoop;
    fn tailor_loop_is_innermost(at: RawLoop) -> bool;
    fn tailor_loop_preheader(at: RawLoop) -> LLVMBasicBlockRef;
    fn tailor_loop_size(at: RawLoop) -> usize;
    fn tailor_loop_block(at: RawLoop, index: usize) -> LLVMBasicBlockRef;
    fn tailor_loop_contains(at: RawLoop, block: LLVMBasicBlockRef) -> bool;
    fn tailor_loop_hints(at: RawLoop) -> LLVMMetadataRef;
    fn tailor_loop_set_hints(at: RawLoop, hints: LLVMMetadataRef);
    fn tailor_loop_is_countable(host: RawHost, at: RawLoop) -> bool;
    fn tailor_loop_max_trips(host: RawHost, at: RawLoop) -> u32;
    fn tailor_loop_memory_vectorizes(host: RawHost, at: RawLoop) -> bool;
    fn tailor_loop_recurrence(host: RawHost, at: RawLoop, phi: LLVMValueRef) -> Recurrence;
    fn tailor_is_worth_inlining(host: RawHost, call: LLVMValueRef, speed: u8, size: u8) -> bool;
}

/// The analyses of one function, computed on demand and forgotten when this is dropped.
/// While it lives, the function's control flow must not change, and it must be the only one
/// for its function.
pub struct Analysis<'m> {
    pub(crate) host: RawHost,
    function: Function<'m>,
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

impl Drop for Analysis<'_> {
    fn drop(&mut self) {
        unsafe { tailor_forget_analyses(self.host, self.function.0) }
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
    host: RawHost,
    pub(crate) raw: RawLoop,
    lifetime: PhantomData<&'a Analysis<'m>>,
}

impl<'m> Loop<'_, 'm> {
    fn new(host: RawHost, raw: RawLoop) -> Option<Self> {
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

    /// The nodes in the loop's `llvm.loop` metadata.
    pub fn hints(self) -> Vec<Metadata<'m>> {
        let id = Metadata::nullable(unsafe { tailor_loop_hints(self.raw) });
        id.map(|id| id.operands().split_off(1)).unwrap_or_default()
    }

    pub fn set_hints(self, hints: &[Metadata<'m>]) {
        let id = self.header().function().module().loop_metadata(hints);
        unsafe { tailor_loop_set_hints(self.raw, id.0) }
    }

    /// Whether a bound on the number of iterations is known on entry.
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
        unsafe { tailor_loop_memory_vectorizes(self.host, self.raw) }
    }

    /// What each phi of the header does. All are `Other` unless the loop is in `loop-simplify` form.
    pub fn recurrences(self) -> Vec<(Inst<'m>, Recurrence)> {
        let phis = self.header().insts().take_while(|inst| inst.opcode() == crate::Opcode::LLVMPHI);
        phis.map(|phi| (phi, unsafe { tailor_loop_recurrence(self.host, self.raw, phi.0) }))
            .collect()
    }
}
