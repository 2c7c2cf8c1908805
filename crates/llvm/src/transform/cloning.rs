//! Copying, moving and inlining bodies.

use llvm_sys::prelude::*;

use crate::ir::{Function, Inst};

unsafe extern "C" {
    fn tailor_clone_function(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_move_body(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_inline_call(call: LLVMValueRef) -> bool;
}

impl Function<'_> {
    /// A copy of this definition with its own debug info, in no comdat.
    pub fn duplicate(self) -> Self {
        assert!(!self.is_declaration(), "only a definition can be copied");
        Self::new(unsafe { tailor_clone_function(self.0) })
    }

    /// Moves the body and debug info to a new, unnamed function, and leaves this one empty.
    pub fn move_body(self) -> Self {
        Self::new(unsafe { tailor_move_body(self.0) })
    }
}

impl Inst<'_> {
    /// Replaces a call by the callee's body, whatever it costs, and says whether that worked.
    pub fn inline(self) -> bool {
        unsafe { tailor_inline_call(self.call()) }
    }
}
