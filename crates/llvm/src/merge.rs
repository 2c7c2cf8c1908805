//! Putting two compiles of one file into one module.

use llvm_sys::LLVMUnnamedAddr;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::text::{Sink, Str, checked};
use crate::{Function, Global, Linkage, Module, Value};

unsafe extern "C" {
    fn tailor_write_bitcode(module: LLVMModuleRef, bitcode: Sink);
    fn tailor_link_tagged(
        module: LLVMModuleRef,
        bitcode: Str,
        tag: Str,
        names: Sink,
        error: Sink,
    ) -> bool;
    fn tailor_named_symbol(module: LLVMModuleRef, name: Str) -> LLVMValueRef;
    fn tailor_add_structor(function: LLVMValueRef, at_exit: bool, priority: u32);
    fn tailor_has_address_taken(function: LLVMValueRef) -> bool;
    fn tailor_replace_address(function: LLVMValueRef, new: LLVMValueRef);
    fn tailor_is_same_form(left: LLVMValueRef, right: LLVMValueRef) -> bool;
}

impl<'m> Module<'m> {
    pub fn bitcode(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        unsafe { tailor_write_bitcode(self.0, Sink::of_bytes(&mut bytes)) };
        bytes
    }

    /// Links in bitcode whose every symbol, declarations and constructor lists included, has
    /// `tag` added to its name. Returns the names without it. Unused discardable ones are left out.
    pub fn link_tagged(self, bitcode: &[u8], tag: &str) -> Result<Vec<String>, String> {
        let mut names = Vec::new();
        checked(|error| unsafe {
            tailor_link_tagged(
                self.0,
                Str::new(bitcode),
                Str::new(tag),
                Sink::new(&mut names),
                error,
            )
        })?;
        Ok(names)
    }

    /// The function, variable or alias of this name.
    pub fn symbol(self, name: &str) -> Option<Global<'m>> {
        Global::nullable(unsafe { tailor_named_symbol(self.0, Str::new(name)) })
    }
}

impl<'m> Function<'m> {
    /// Has this function run at start-up, or at exit.
    pub fn register_structor(self, at_exit: bool, priority: u32) {
        unsafe { tailor_add_structor(self.0, at_exit, priority) }
    }

    pub fn has_address_taken(self) -> bool {
        unsafe { tailor_has_address_taken(self.0) }
    }

    /// Replaces every use but those as a callee.
    pub fn replace_address_with(self, new: Global<'m>) {
        unsafe { tailor_replace_address(self.0, new.0) }
    }
}

impl Global<'_> {
    /// Whether this definition is dropped when nothing in its module uses it.
    pub fn is_discardable(self) -> bool {
        use Linkage::*;
        self.is_local()
            || matches!(
                self.linkage(),
                LLVMLinkOnceAnyLinkage | LLVMLinkOnceODRLinkage | LLVMAvailableExternallyLinkage
            )
    }

    /// Whether this is a literal: a constant whose address means nothing.
    pub fn is_literal(self) -> bool {
        self.is_constant_variable()
            && self.is_local()
            && unsafe { LLVMGetUnnamedAddress(self.0) } == LLVMUnnamedAddr::LLVMGlobalUnnamedAddr
    }

    /// A variable's stated alignment in bytes, or 0.
    pub fn alignment(self) -> u32 {
        if self.is_variable() { unsafe { LLVMGetAlignment(self.0) } } else { 0 }
    }
}

impl Value<'_> {
    /// Whether two values are of one kind and, if they are constant expressions, of one operation.
    pub fn is_same_form(self, other: Self) -> bool {
        unsafe { tailor_is_same_form(self.0, other.0) }
    }

    pub fn is_block_address(self) -> bool {
        unsafe { !LLVMIsABlockAddress(self.0).is_null() }
    }
}
