//! Modules and their symbols.

use std::ffi::CStr;
use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Function, Global, Type, Value};
use crate::ffi::{Sink, Str, checked, handle, raw_array, terminated};

unsafe extern "C" {
    fn tailor_profile_summary(
        module: LLVMModuleRef,
        total: &mut u64,
        counters: &mut u32,
        is_sampled: &mut bool,
    ) -> bool;
    fn tailor_retain_symbol(module: LLVMModuleRef, global: LLVMValueRef);
    fn tailor_keep_symbols(module: LLVMModuleRef, globals: *mut LLVMValueRef, count: usize);
    fn tailor_verify_module(module: LLVMModuleRef, error: Sink) -> bool;
    fn tailor_strip_constant_offset(
        module: LLVMModuleRef,
        pointer: LLVMValueRef,
        offset: &mut i64,
    ) -> LLVMValueRef;
    fn tailor_named_symbol(module: LLVMModuleRef, name: Str) -> LLVMValueRef;
}

handle!(Module(LLVMModuleRef));

#[derive(Clone, Copy)]
pub struct ProfileSummary {
    /// The sum of all counts.
    pub total: u64,
    pub counters: u32,
    pub is_sampled: bool,
}

impl<'m> Module<'m> {
    pub(crate) fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetModuleContext(self.0) }
    }

    pub fn triple(self) -> String {
        unsafe { CStr::from_ptr(LLVMGetTarget(self.0)) }.to_string_lossy().into_owned()
    }

    pub fn source_name(self) -> String {
        Str::returned_by(|size| unsafe { LLVMGetSourceFileName(self.0, size) }).text().into_owned()
    }

    /// The whole program's profile in brief, if the module was given one.
    pub fn profile(self) -> Option<ProfileSummary> {
        let (mut total, mut counters, mut is_sampled) = (0, 0, false);
        unsafe { tailor_profile_summary(self.0, &mut total, &mut counters, &mut is_sampled) }
            .then_some(ProfileSummary { total, counters, is_sampled })
    }

    /// The functions that the module holds now, declarations included.
    pub fn functions(self) -> Vec<Function<'m>> {
        let first = Function::nullable(unsafe { LLVMGetFirstFunction(self.0) });
        successors(first, |at| Function::nullable(unsafe { LLVMGetNextFunction(at.0) })).collect()
    }

    /// The functions that have a body now.
    pub fn definitions(self) -> Vec<Function<'m>> {
        self.functions().into_iter().filter(|function| !function.is_declaration()).collect()
    }

    pub fn variables(self) -> Vec<Global<'m>> {
        let first = Global::nullable(unsafe { LLVMGetFirstGlobal(self.0) });
        successors(first, |at| Global::nullable(unsafe { LLVMGetNextGlobal(at.0) })).collect()
    }

    pub fn aliases(self) -> Vec<Global<'m>> {
        let first = Global::nullable(unsafe { LLVMGetFirstGlobalAlias(self.0) });
        successors(first, |at| Global::nullable(unsafe { LLVMGetNextGlobalAlias(at.0) })).collect()
    }

    pub fn function(self, name: &str) -> Option<Function<'m>> {
        Function::nullable(unsafe {
            LLVMGetNamedFunctionWithLength(self.0, name.as_ptr().cast(), name.len())
        })
    }

    pub fn variable(self, name: &str) -> Option<Global<'m>> {
        Global::nullable(unsafe {
            LLVMGetNamedGlobalWithLength(self.0, name.as_ptr().cast(), name.len())
        })
    }

    /// Declares a new function. LLVM adds a number to a name that is taken.
    pub fn add_function(self, name: &str, signature: Type<'m>) -> Function<'m> {
        Function::new(unsafe { LLVMAddFunction(self.0, terminated(name).as_ptr(), signature.0) })
    }

    /// Defines a new variable.
    pub fn add_variable(self, name: &str, value: Value<'m>, is_constant: bool) -> Global<'m> {
        unsafe {
            let variable = LLVMAddGlobal(self.0, value.ty().0, terminated(name).as_ptr());
            LLVMSetInitializer(variable, value.0);
            LLVMSetGlobalConstant(variable, is_constant.into());
            Global::new(variable)
        }
    }

    /// Keeps the optimizer from deleting these symbols or changing their signatures.
    pub fn keep(self, globals: &[Global<'m>]) {
        if !globals.is_empty() {
            unsafe { tailor_keep_symbols(self.0, raw_array(globals), globals.len()) }
        }
    }

    /// Keeps the linker from collecting it, too.
    pub fn retain(self, global: Global<'m>) {
        unsafe { tailor_retain_symbol(self.0, global.0) }
    }

    /// Adds a line to the module's top-level assembly.
    pub fn append_assembly(self, line: &str) {
        unsafe { LLVMAppendModuleInlineAsm(self.0, line.as_ptr().cast(), line.len()) }
    }

    pub fn verify(self) -> Result<(), String> {
        checked(|error| unsafe { tailor_verify_module(self.0, error) })
    }

    /// Splits a pointer into a base and a constant offset in bytes.
    pub fn base_and_offset(self, pointer: Value<'m>) -> (Value<'m>, i64) {
        assert!(pointer.ty().is_pointer());
        let mut offset = 0;
        (
            Value::new(unsafe { tailor_strip_constant_offset(self.0, pointer.0, &mut offset) }),
            offset,
        )
    }

    /// The function, variable or alias of this name.
    pub fn symbol(self, name: &str) -> Option<Global<'m>> {
        Global::nullable(unsafe { tailor_named_symbol(self.0, Str::new(name)) })
    }
}
