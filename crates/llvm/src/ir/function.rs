//! Functions.

use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Block, CallingConvention, Global, Inst, Type, Value};
use crate::ffi::{Sink, UNNAMED, checked, value_kind};

unsafe extern "C" {
    fn tailor_entry_count(function: LLVMValueRef, count: &mut u64) -> bool;
    fn tailor_has_address_taken_block(function: LLVMValueRef) -> bool;
    fn tailor_drop_entry_data(function: LLVMValueRef);
    fn tailor_move_function_after(function: LLVMValueRef, previous: LLVMValueRef);
    fn tailor_is_address_taken(function: LLVMValueRef) -> bool;
    fn tailor_needs_canary(function: LLVMValueRef) -> bool;
    fn tailor_copy_type_marks(to: LLVMValueRef, from: LLVMValueRef);
    fn tailor_replace_address(function: LLVMValueRef, new: LLVMValueRef);
    fn tailor_add_structor(function: LLVMValueRef, at_exit: bool, priority: u32);
    fn tailor_verify_function(function: LLVMValueRef, error: Sink) -> bool;
}

value_kind!(Function: Global);

impl<'m> Function<'m> {
    pub fn signature(self) -> Type<'m> {
        self.value_type()
    }

    pub fn return_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGetReturnType(self.signature().0) })
    }

    pub fn parameters(self) -> Vec<Value<'m>> {
        let size = unsafe { LLVMCountParams(self.0) };
        (0..size).map(|index| Value::new(unsafe { LLVMGetParam(self.0, index) })).collect()
    }

    pub fn calling_convention(self) -> CallingConvention {
        CallingConvention(unsafe { LLVMGetFunctionCallConv(self.0) })
    }

    pub fn set_calling_convention(self, convention: CallingConvention) {
        unsafe { LLVMSetFunctionCallConv(self.0, convention.0) }
    }

    /// How often the profile saw this function called, if there is a profile.
    pub fn entry_count(self) -> Option<u64> {
        let mut count = 0;
        unsafe { tailor_entry_count(self.0, &mut count) }.then_some(count)
    }

    pub fn blocks(self) -> impl Iterator<Item = Block<'m>> {
        let first = Block::nullable(unsafe { LLVMGetFirstBasicBlock(self.0) });
        successors(first, |block| Block::nullable(unsafe { LLVMGetNextBasicBlock(block.0) }))
    }

    /// Every instruction. The loop may erase the one it is at, but not the one after.
    pub fn insts(self) -> impl Iterator<Item = Inst<'m>> {
        self.blocks().flat_map(Block::insts)
    }

    /// Every call and invoke in this function.
    pub fn calls(self) -> impl Iterator<Item = Inst<'m>> {
        self.insts().filter(|inst| inst.is_call())
    }

    /// Every direct call and invoke of this function.
    pub fn call_sites(self) -> Vec<Inst<'m>> {
        let mut sites: Vec<_> = self.users().into_iter().filter_map(Value::as_inst).collect();
        sites.retain(|inst| inst.callee() == Some(self));
        sites.dedup();
        sites
    }

    pub fn add_block(self) -> Block<'m> {
        Block::new(unsafe {
            LLVMAppendBasicBlockInContext(self.module().context(), self.0, UNNAMED)
        })
    }

    pub fn has_address_taken_block(self) -> bool {
        unsafe { tailor_has_address_taken_block(self.0) }
    }

    /// Drops the prefix and prologue data.
    pub fn drop_entry_data(self) {
        unsafe { tailor_drop_entry_data(self.0) }
    }

    /// Sets the function's place in the module, and so in the object file.
    pub fn move_after(self, previous: Self) {
        unsafe { tailor_move_function_after(self.0, previous.0) }
    }

    /// Whether anything but a direct call uses this function.
    pub fn is_address_taken(self) -> bool {
        unsafe { tailor_is_address_taken(self.0) }
    }

    /// Whether `-fstack-protector` and its like would guard this function's frame as it stands.
    pub fn needs_canary(self) -> bool {
        unsafe { tailor_needs_canary(self.0) }
    }

    /// Lets control-flow integrity take this function for one of another's type.
    pub fn copy_type_marks(self, from: Self) {
        unsafe { tailor_copy_type_marks(self.0, from.0) }
    }

    /// Replaces every use but those as a callee.
    pub fn replace_address_with(self, new: Global<'m>) {
        unsafe { tailor_replace_address(self.0, new.0) }
    }

    /// Has this function run at start-up, or at exit.
    pub fn register_structor(self, at_exit: bool, priority: u32) {
        unsafe { tailor_add_structor(self.0, at_exit, priority) }
    }

    pub fn verify(self) -> Result<(), String> {
        checked(|error| unsafe { tailor_verify_function(self.0, error) })
    }
}
