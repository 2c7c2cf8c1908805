//! Copying a part of one function into another.

use llvm_sys::core::LLVMBasicBlockAsValue;
use llvm_sys::prelude::*;

use crate::ffi::Str;
use crate::ir::{Block, Function, Inst, Value};

unsafe extern "C" {
    fn tailor_copy_blocks_into(
        function: LLVMValueRef,
        blocks: *mut LLVMBasicBlockRef,
        count: usize,
        stand_ins: *const LLVMValueRef,
        pairs: usize,
    );
    fn tailor_describe_part(function: LLVMValueRef, place: LLVMValueRef, name: Str);
    fn tailor_drop_debug_info(function: LLVMValueRef);
}

impl<'m> Block<'m> {
    /// The block as a branch's operand.
    pub fn as_value(self) -> Value<'m> {
        Value::new(unsafe { LLVMBasicBlockAsValue(self.0) })
    }
}

impl<'m> Function<'m> {
    /// Appends copies of another function's blocks. Throughout this function, each copy then takes
    /// the place of its original, and the second of each pair that of the first.
    /// The result is invalid until `describe_as_part` or `drop_debug_info` has run.
    pub fn copy_in(
        self,
        blocks: &[Block<'m>],
        stand_ins: &[(Value<'m>, Value<'m>)],
    ) -> Vec<Block<'m>> {
        let mut raw: Vec<_> = blocks.iter().map(|block| block.0).collect();
        let pairs: Vec<_> = stand_ins.iter().flat_map(|(old, new)| [old.0, new.0]).collect();
        // SAFETY: both lists have as many elements as they say.
        unsafe {
            let (list, count) = (raw.as_mut_ptr(), raw.len());
            tailor_copy_blocks_into(self.0, list, count, pairs.as_ptr(), stand_ins.len());
        }
        raw.into_iter().map(Block::new).collect()
    }

    /// Moves the locations and variables of code that was copied from around `place` to a source
    /// function of this name.
    pub fn describe_as_part(self, place: Inst<'m>, name: &str) {
        unsafe { tailor_describe_part(self.0, place.0, Str::new(name)) }
    }

    pub fn drop_debug_info(self) {
        unsafe { tailor_drop_debug_info(self.0) }
    }
}
