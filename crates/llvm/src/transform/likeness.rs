//! Comparing two functions.

use llvm_sys::prelude::*;

use crate::ir::Function;

unsafe extern "C" {
    fn tailor_shape(function: LLVMValueRef) -> u64;
    fn tailor_is_alike(first: LLVMValueRef, second: LLVMValueRef) -> bool;
}

impl Function<'_> {
    /// A hash that functions which are alike share.
    pub fn shape(self) -> u64 {
        unsafe { tailor_shape(self.0) }
    }

    /// Whether the two have the same signature, attributes, instructions and metadata on instructions.
    pub fn is_alike(self, other: Self) -> bool {
        unsafe { tailor_is_alike(self.0, other.0) }
    }
}
