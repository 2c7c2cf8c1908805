//! Instructions, and their flags.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Block, Function, IntPredicate, Opcode, Ordering, Type, Value};
use crate::ffi::{count, raw_array, value_kind};

unsafe extern "C" {
    fn tailor_move_before(moved: LLVMValueRef, next: LLVMValueRef);
    fn tailor_touches_memory(inst: LLVMValueRef) -> bool;
    fn tailor_has_effects(inst: LLVMValueRef) -> bool;
    fn tailor_replace_fast_math(inst: LLVMValueRef, bits: u32);
    fn tailor_let_integers_wrap(inst: LLVMValueRef);
    fn tailor_let_pointers_wrap(inst: LLVMValueRef);
}

value_kind!(Inst: Value);

impl<'m> Inst<'m> {
    pub fn opcode(self) -> Opcode {
        unsafe { LLVMGetInstructionOpcode(self.0) }
    }

    pub fn block(self) -> Block<'m> {
        Block::new(unsafe { LLVMGetInstructionParent(self.0) })
    }

    pub fn function(self) -> Function<'m> {
        self.block().function()
    }

    pub fn next(self) -> Option<Self> {
        Self::nullable(unsafe { LLVMGetNextInstruction(self.0) })
    }

    pub fn previous(self) -> Option<Self> {
        Self::nullable(unsafe { LLVMGetPreviousInstruction(self.0) })
    }

    pub fn set_operand(self, index: usize, value: impl Into<Value<'m>>) {
        assert!(index < self.operand_count(), "no operand {index}");
        unsafe { LLVMSetOperand(self.0, count(index), value.into().0) }
    }

    pub fn erase(self) {
        assert!(!self.is_used(), "an erased instruction must have no users");
        unsafe { LLVMInstructionEraseFromParent(self.0) }
    }

    /// Gives this instruction's users another value, and erases it.
    pub fn replace_with(self, new: impl Into<Value<'m>>) {
        self.replace_uses_with(new);
        self.erase();
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        (self.opcode() == Opcode::LLVMICmp).then(|| unsafe { LLVMGetICmpPredicate(self.0) })
    }

    /// Makes a load or store atomic.
    pub fn set_atomic(self, ordering: Ordering) {
        assert!(matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore));
        unsafe { LLVMSetOrdering(self.0, ordering) }
    }

    pub fn move_before(self, next: Self) {
        unsafe { tailor_move_before(self.0, next.0) }
    }

    pub fn add_incoming(self, value: Value<'m>, block: Block<'m>) {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        unsafe { LLVMAddIncoming(self.0, raw_array(&[value]), raw_array(&[block]), 1) }
    }

    /// The block that each operand of a phi comes from.
    pub fn incoming_blocks(self) -> Vec<Block<'m>> {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        (0..count(self.operand_count()))
            .map(|index| Block::new(unsafe { LLVMGetIncomingBlock(self.0, index) }))
            .collect()
    }

    /// The lanes that a `shufflevector` of fixed vectors picks, if none is poison.
    pub fn picked_lanes(self) -> Option<Vec<u32>> {
        let lanes =
            self.ty().fixed_lanes().filter(|_| self.opcode() == Opcode::LLVMShuffleVector)?;
        (0..lanes)
            .map(|lane| u32::try_from(unsafe { LLVMGetMaskValue(self.0, lane) }).ok())
            .collect()
    }

    /// The number of an `fcmp`'s predicate.
    pub fn float_predicate(self) -> Option<u8> {
        (self.opcode() == Opcode::LLVMFCmp).then(|| unsafe { LLVMGetFCmpPredicate(self.0) } as u8)
    }

    /// Whether this is a `uitofp` whose operand is known to be the same read as signed.
    pub fn converts_non_negative(self) -> bool {
        self.opcode() == Opcode::LLVMUIToFP && unsafe { LLVMGetNNeg(self.0) != 0 }
    }

    /// The fast-math flags, if this instruction can have any.
    pub fn fast_math_bits(self) -> Option<u32> {
        unsafe { (LLVMCanValueUseFastMathFlags(self.0) != 0).then(|| LLVMGetFastMathFlags(self.0)) }
    }

    /// Replaces the fast-math flags, if this instruction can have any.
    pub fn set_fast_math_bits(self, bits: u32) {
        if self.fast_math_bits().is_some() {
            unsafe { tailor_replace_fast_math(self.0, bits) }
        }
    }

    /// Makes signed overflow in this instruction wrap.
    pub fn let_integers_wrap(self) {
        unsafe { tailor_let_integers_wrap(self.0) }
    }

    /// Makes overflow wrap, if this instruction computes an address.
    pub fn let_pointers_wrap(self) {
        unsafe { tailor_let_pointers_wrap(self.0) }
    }

    /// The type that an `alloca` makes room for.
    pub fn room_type(self) -> Option<Type<'m>> {
        (self.opcode() == Opcode::LLVMAlloca)
            .then(|| Type::new(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// The alignment in bytes of an `alloca`.
    pub fn room_alignment(self) -> Option<u32> {
        (self.opcode() == Opcode::LLVMAlloca).then(|| unsafe { LLVMGetAlignment(self.0) })
    }

    /// The alignment in bytes that a load or store claims.
    pub fn alignment(self) -> Option<u32> {
        matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore)
            .then(|| unsafe { LLVMGetAlignment(self.0) })
    }

    /// For a load, a store or an `alloca`.
    pub fn set_alignment(self, bytes: u32) {
        assert!(self.alignment().is_some() || self.opcode() == Opcode::LLVMAlloca);
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    pub fn touches_memory(self) -> bool {
        unsafe { tailor_touches_memory(self.0) }
    }

    /// Whether it may write memory, throw, or never return.
    pub fn has_effects(self) -> bool {
        unsafe { tailor_has_effects(self.0) }
    }

    /// Whether this is a volatile load or store.
    pub fn is_volatile(self) -> bool {
        matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore)
            && unsafe { LLVMGetVolatile(self.0) != 0 }
    }

    pub fn is_atomic(self) -> bool {
        unsafe { LLVMIsAtomic(self.0) != 0 }
    }

    /// Lets a load or store reach an address of any alignment.
    pub fn unaligned(self) -> Self {
        self.set_alignment(1);
        self
    }
}
