//! Calls and invokes.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Block, Function, Inst, Opcode, TailKind, Type, Value};
use crate::ffi::Str;

unsafe extern "C" {
    fn tailor_copy_call_attributes(call: LLVMValueRef, from: LLVMValueRef);
}

/// One of LLVM's calling conventions, by its number in `llvm/IR/CallingConv.h`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct CallingConvention(pub u32);

impl CallingConvention {
    pub const C: Self = Self(0);
    pub const FAST: Self = Self(8);
    pub const COLD: Self = Self(9);
    pub const PRESERVE_MOST: Self = Self(14);
    pub const PRESERVE_ALL: Self = Self(15);
    pub const PRESERVE_NONE: Self = Self(21);
    pub const SPIR_FUNCTION: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
    pub const X86_64_SYSV: Self = Self(78);
    pub const WIN64: Self = Self(79);
}

impl<'m> Inst<'m> {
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

    /// Whether the call has an operand bundle with this tag.
    pub fn has_bundle(self, tag: &str) -> bool {
        (0..unsafe { LLVMGetNumOperandBundles(self.call()) }).any(|index| unsafe {
            let bundle = LLVMGetOperandBundleAtIndex(self.0, index);
            let is_it =
                Str::returned_by(|size| LLVMGetOperandBundleTag(bundle, size)).text() == tag;
            LLVMDisposeOperandBundle(bundle);
            is_it
        })
    }

    /// The constraints of the inline assembly that this calls.
    pub fn assembly_constraints(self) -> Option<String> {
        let assembly = self.called_value().filter(|callee| callee.as_inline_asm().is_some())?;
        let text = |size: &mut usize| unsafe { LLVMGetInlineAsmConstraintString(assembly.0, size) };
        Some(Str::returned_by(text).text().into_owned())
    }
}
