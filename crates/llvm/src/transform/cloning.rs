//! Copying, moving and inlining bodies.

use llvm_sys::prelude::*;

use crate::ir::{Block, Function, Inst};

unsafe extern "C" {
    fn tailor_clone_function(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_move_body(function: LLVMValueRef) -> LLVMValueRef;
    fn tailor_copy_blocks(blocks: *mut LLVMBasicBlockRef, count: usize);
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

impl Block<'_> {
    /// Copies blocks of one function, before the first. The copies refer to each other, and nothing refers to them.
    pub fn copy_all(blocks: &[Self]) -> Vec<Self> {
        assert!(!blocks.is_empty());
        let mut raw: Vec<_> = blocks.iter().map(|block| block.0).collect();
        // SAFETY: `raw` has as many elements as it says.
        unsafe { tailor_copy_blocks(raw.as_mut_ptr(), raw.len()) };
        raw.into_iter().map(Self::new).collect()
    }
}
