//! Source locations.

use llvm_sys::core::{LLVMGetDebugLocDirectory, LLVMGetDebugLocFilename, LLVMGetDebugLocLine};
use llvm_sys::prelude::*;

use super::{Function, Inst};
use crate::ffi::Str;

unsafe extern "C" {
    fn tailor_locate_at_start_of(function: LLVMValueRef, other: LLVMValueRef);
    fn tailor_describe_parameters_as(function: LLVMValueRef, other: LLVMValueRef);
    fn tailor_describe_by_symbol(function: LLVMValueRef);
    fn tailor_describe_at(function: LLVMValueRef, model: LLVMValueRef);
    fn tailor_copy_debug_location(to: LLVMValueRef, from: LLVMValueRef);
}

impl Function<'_> {
    /// Gives all of this function the source name and first line of another, if that has any.
    pub fn locate_at_start_of(self, other: Self) {
        unsafe { tailor_locate_at_start_of(self.0, other.0) }
    }

    /// Gives the parameters the source names that they have in another function of this signature.
    pub fn describe_parameters_as(self, other: Self) {
        assert!(self.signature() == other.signature());
        unsafe { tailor_describe_parameters_as(self.0, other.0) }
    }

    /// Has a debugger know the function by its symbol, and not by its source name.
    pub fn describe_by_symbol(self) {
        unsafe { tailor_describe_by_symbol(self.0) }
    }

    /// Places a generated function, and all its code, at the source line where `model` starts.
    pub fn describe_at(self, model: Self) {
        unsafe { tailor_describe_at(self.0, model.0) }
    }
}

impl Inst<'_> {
    /// The file and line in which this is written, if lines are tracked.
    pub fn source_line(self) -> Option<(String, u32)> {
        let line = Some(unsafe { LLVMGetDebugLocLine(self.0) }).filter(|&line| line != 0)?;
        let [folder, file] = [LLVMGetDebugLocDirectory, LLVMGetDebugLocFilename]
            .map(|get| Str::returned_by_u32(|size| unsafe { get(self.0, size) }).text());
        Some((std::path::Path::new(&*folder).join(&*file).display().to_string(), line))
    }

    pub fn copy_debug_location(self, from: Self) {
        unsafe { tailor_copy_debug_location(self.0, from.0) }
    }
}
