//! What every value has: a type, a name, operands and users.

use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Function, Global, Inst, Type};
use crate::ffi::{Str, count, handle};

handle!(Value(LLVMValueRef));

impl<'m> Value<'m> {
    pub fn ty(self) -> Type<'m> {
        Type::new(unsafe { LLVMTypeOf(self.0) })
    }

    pub fn name(self) -> String {
        self.borrowed_name().text().into_owned()
    }

    pub fn name_starts_with(self, prefix: &str) -> bool {
        self.borrowed_name().bytes().starts_with(prefix.as_bytes())
    }

    fn borrowed_name(&self) -> Str<'_> {
        Str::returned_by(|size| unsafe { LLVMGetValueName2(self.0, size) })
    }

    /// Renames the value. LLVM adds a number to a name that is taken.
    pub fn set_name(self, name: &str) {
        unsafe { LLVMSetValueName2(self.0, name.as_ptr().cast(), name.len()) }
    }

    pub fn as_inst(self) -> Option<Inst<'m>> {
        Inst::nullable(unsafe { LLVMIsAInstruction(self.0) })
    }

    pub fn as_function(self) -> Option<Function<'m>> {
        Function::nullable(unsafe { LLVMIsAFunction(self.0) })
    }

    /// This value as a function, variable or alias.
    pub fn as_global(self) -> Option<Global<'m>> {
        Global::nullable(unsafe { LLVMIsAGlobalValue(self.0) })
    }

    pub fn is_alias(self) -> bool {
        unsafe { !LLVMIsAGlobalAlias(self.0).is_null() }
    }

    /// The template of an inline assembly callee.
    pub fn as_inline_asm(self) -> Option<String> {
        let asm = Self::nullable(unsafe { LLVMIsAInlineAsm(self.0) })?;
        let text = Str::returned_by(|size| unsafe { LLVMGetInlineAsmAsmString(asm.0, size) });
        Some(text.text().into_owned())
    }

    pub fn operand_count(self) -> usize {
        if unsafe { LLVMIsAUser(self.0).is_null() } {
            return 0;
        }
        usize::try_from(unsafe { LLVMGetNumOperands(self.0) }).unwrap_or(0)
    }

    pub fn operand(self, index: usize) -> Self {
        assert!(index < self.operand_count(), "no operand {index}");
        Self::new(unsafe { LLVMGetOperand(self.0, count(index)) })
    }

    pub fn operands(self) -> impl Iterator<Item = Self> {
        (0..self.operand_count()).map(move |index| self.operand(index))
    }

    /// Everything that uses this value, once for each use.
    pub fn users(self) -> Vec<Self> {
        let present = |at: LLVMUseRef| (!at.is_null()).then_some(at);
        let first = present(unsafe { LLVMGetFirstUse(self.0) });
        successors(first, |&at| present(unsafe { LLVMGetNextUse(at) }))
            .map(|at| Self::new(unsafe { LLVMGetUser(at) }))
            .collect()
    }

    pub fn is_used(self) -> bool {
        unsafe { !LLVMGetFirstUse(self.0).is_null() }
    }

    pub fn replace_uses_with(self, new: impl Into<Self>) {
        let new = new.into();
        assert_eq!(self.ty(), new.ty(), "a replacement must keep the type");
        unsafe { LLVMReplaceAllUsesWith(self.0, new.0) }
    }

    /// The resolver of an ifunc.
    pub fn as_ifunc_resolver(self) -> Option<Function<'m>> {
        Self::nullable(unsafe { LLVMIsAGlobalIFunc(self.0) })?.operand(0).as_function()
    }
}
