//! Instructions.

use llvm_sys::core::*;
use llvm_sys::prelude::*;
pub use llvm_sys::{
    LLVMAtomicOrdering as Ordering, LLVMIntPredicate as IntPredicate, LLVMOpcode as Opcode,
    LLVMRealPredicate as RealPredicate, LLVMTailCallKind as TailKind,
};

use crate::{Block, CallingConvention, Function, Type, Value, count, value_kind};

unsafe extern "C" {
    fn tailor_replace_and_simplify(old: LLVMValueRef, new: LLVMValueRef);
    fn tailor_split_block(first: LLVMValueRef) -> LLVMBasicBlockRef;
    fn tailor_inline_call(call: LLVMValueRef) -> bool;
    fn tailor_copy_call_attributes(call: LLVMValueRef, from: LLVMValueRef);
    fn tailor_copy_debug_location(to: LLVMValueRef, from: LLVMValueRef);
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

    /// Like `replace_with`, and also folds the users that become trivial, which erases them.
    pub fn replace_and_simplify(self, new: Value<'m>) {
        assert_eq!(self.ty(), new.ty(), "a replacement must keep the type");
        unsafe { tailor_replace_and_simplify(self.0, new.0) }
    }

    /// Moves this instruction and those after it to a new block, which the old one branches to.
    pub fn split_block(self) -> Block<'m> {
        Block::new(unsafe { tailor_split_block(self.0) })
    }

    pub fn copy_debug_location(self, from: Self) {
        unsafe { tailor_copy_debug_location(self.0, from.0) }
    }

    /// Gives this instruction `from`'s fast-math flags, if both can have any.
    pub fn copy_fast_math_flags(self, from: Self) {
        unsafe {
            if LLVMCanValueUseFastMathFlags(self.0) != 0
                && LLVMCanValueUseFastMathFlags(from.0) != 0
            {
                LLVMSetFastMathFlags(self.0, LLVMGetFastMathFlags(from.0));
            }
        }
    }

    pub fn int_predicate(self) -> Option<IntPredicate> {
        (self.opcode() == Opcode::LLVMICmp).then(|| unsafe { LLVMGetICmpPredicate(self.0) })
    }

    /// Makes a load or store atomic.
    pub fn set_atomic(self, ordering: Ordering) {
        assert!(matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore));
        unsafe { LLVMSetOrdering(self.0, ordering) }
    }

    /// Whether this is a call, an invoke or an `asm goto`.
    pub fn is_call(self) -> bool {
        matches!(self.opcode(), Opcode::LLVMCall | Opcode::LLVMInvoke | Opcode::LLVMCallBr)
    }

    /// What a call calls: a function, a pointer or inline assembly.
    pub fn called_value(self) -> Option<Value<'m>> {
        self.is_call().then(|| Value::new(unsafe { LLVMGetCalledValue(self.0) }))
    }

    /// The function that this calls directly and by its own signature.
    pub fn callee(self) -> Option<Function<'m>> {
        let callee = self.called_value()?.as_function()?;
        (callee.signature() == self.called_signature()).then_some(callee)
    }

    /// The name of the intrinsic that this calls, without its type suffixes.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        self.callee()?.intrinsic_name()
    }

    /// The raw pointer of an instruction that must be a call.
    pub(crate) fn call(self) -> LLVMValueRef {
        assert!(self.is_call(), "not a call");
        self.0
    }

    pub fn called_signature(self) -> Type<'m> {
        Type::new(unsafe { LLVMGetCalledFunctionType(self.call()) })
    }

    pub fn set_callee(self, callee: Function<'m>) {
        assert_eq!(callee.signature(), self.called_signature(), "a callee must keep the signature");
        self.set_operand(self.operand_count() - 1, callee);
    }

    pub fn arguments(self) -> Vec<Value<'m>> {
        self.operands().take(unsafe { LLVMGetNumArgOperands(self.call()) } as usize).collect()
    }

    pub fn calling_convention(self) -> CallingConvention {
        CallingConvention(unsafe { LLVMGetInstructionCallConv(self.call()) })
    }

    pub fn set_calling_convention(self, convention: CallingConvention) {
        unsafe { LLVMSetInstructionCallConv(self.call(), convention.0) }
    }

    pub fn is_must_tail(self) -> bool {
        self.opcode() == Opcode::LLVMCall
            && unsafe { LLVMGetTailCallKind(self.0) } == TailKind::LLVMTailCallKindMustTail
    }

    pub fn set_tail_kind(self, kind: TailKind) {
        assert_eq!(self.opcode(), Opcode::LLVMCall);
        unsafe { LLVMSetTailCallKind(self.0, kind) }
    }

    /// Gives this call the parameter and return attributes of a function, or of another call.
    pub fn copy_signature_attributes(self, from: impl Into<Value<'m>>) {
        let from = from.into();
        assert!(from.as_function().is_some() || from.as_inst().is_some_and(Self::is_call));
        unsafe { tailor_copy_call_attributes(self.call(), from.0) }
    }

    /// The blocks that an invoke continues in: after a return, and after a throw.
    pub fn invoke_destinations(self) -> Option<(Block<'m>, Block<'m>)> {
        (self.opcode() == Opcode::LLVMInvoke).then(|| unsafe {
            (Block::new(LLVMGetNormalDest(self.0)), Block::new(LLVMGetUnwindDest(self.0)))
        })
    }

    /// Replaces a call by the callee's body, whatever it costs, and says whether that worked.
    pub fn inline(self) -> bool {
        unsafe { tailor_inline_call(self.call()) }
    }
}
