//! Moving parameters and results out of memory.

use llvm_sys::prelude::*;

use crate::ir::{Function, Inst, Type};

unsafe extern "C" {
    fn tailor_call_in_registers(call: LLVMValueRef, types: *mut LLVMTypeRef, count: usize);
    fn tailor_define_in_registers(
        function: LLVMValueRef,
        types: *mut LLVMTypeRef,
        count: usize,
    ) -> LLVMValueRef;
}

fn raw_types(types: &[Option<Type>]) -> Vec<LLVMTypeRef> {
    types.iter().map(|ty| ty.map_or(std::ptr::null_mut(), |ty| ty.0)).collect()
}

impl<'m> Inst<'m> {
    /// Replaces a call by one that passes values of these types, in place of its `byval` and
    /// `sret` pointers at the same positions.
    pub fn pass_in_registers(self, types: &[Option<Type<'m>>]) {
        let mut raw = raw_types(types);
        unsafe { tailor_call_in_registers(self.call(), raw.as_mut_ptr(), raw.len()) }
    }
}

impl<'m> Function<'m> {
    /// Does to a function what [`Inst::pass_in_registers`] does to a call, and erases the old one.
    pub fn take_in_registers(self, types: &[Option<Type<'m>>]) -> Self {
        assert_eq!(types.len(), self.parameters().len(), "one entry for each parameter");
        let mut raw = raw_types(types);
        Self::new(unsafe { tailor_define_in_registers(self.0, raw.as_mut_ptr(), raw.len()) })
    }
}
