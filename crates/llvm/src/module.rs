//! Modules: their symbols, and the types and constants made for them.

use std::ffi::CStr;
use std::iter::successors;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMGetModuleDataLayout, LLVMSizeOfTypeInBits};

use crate::text::{Sink, Str, checked, terminated};
use crate::{Function, Global, Type, Value, count, handle, raw_array};

unsafe extern "C" {
    fn tailor_profile_summary(module: LLVMModuleRef, total: &mut u64, counters: &mut u32) -> bool;
    fn tailor_keep_symbols(module: LLVMModuleRef, globals: *mut LLVMValueRef, count: usize);
    fn tailor_strip_constant_offset(
        module: LLVMModuleRef,
        pointer: LLVMValueRef,
        offset: &mut i64,
    ) -> LLVMValueRef;
    fn tailor_verify_module(module: LLVMModuleRef, error: Sink) -> bool;
    fn tailor_link_ir(module: LLVMModuleRef, name: Str, contents: Str, error: Sink) -> bool;
}

handle!(Module(LLVMModuleRef));

#[derive(Clone, Copy)]
pub struct ProfileSummary {
    /// The sum of all counts.
    pub total: u64,
    pub counters: u32,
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
        let (mut total, mut counters) = (0, 0);
        unsafe { tailor_profile_summary(self.0, &mut total, &mut counters) }
            .then_some(ProfileSummary { total, counters })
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

    /// Declares an intrinsic, given its name without suffixes and the types that it is overloaded on.
    pub fn intrinsic(self, name: &str, overloads: &[Type<'m>]) -> Option<Function<'m>> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        (id != 0).then(|| {
            Function::new(unsafe {
                LLVMGetIntrinsicDeclaration(self.0, id, raw_array(overloads), overloads.len())
            })
        })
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

    /// Links IR, as text or bitcode, into this module, under this module's triple and flags.
    /// Handles to the declarations that it defines do not survive.
    pub fn link(self, name: &str, contents: &[u8]) -> Result<(), String> {
        checked(|error| unsafe {
            tailor_link_ir(self.0, Str::new(name), Str::new(contents), error)
        })
    }

    pub fn verify(self) -> Result<(), String> {
        checked(|error| unsafe { tailor_verify_module(self.0, error) })
    }

    /// The size of a value of this type, if it has a fixed one.
    pub fn bits_of(self, ty: Type<'m>) -> Option<u64> {
        fn is_scalable(ty: Type) -> bool {
            ty.kind() == crate::TypeKind::LLVMScalableVectorTypeKind
                || ty.kind() == crate::TypeKind::LLVMTargetExtTypeKind
                || ty.parts().into_iter().any(is_scalable)
        }
        let is_fixed = unsafe { LLVMTypeIsSized(ty.0) != 0 } && !is_scalable(ty);
        is_fixed.then(|| unsafe { LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(self.0), ty.0) })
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

    pub fn void(self) -> Type<'m> {
        Type::new(unsafe { LLVMVoidTypeInContext(self.context()) })
    }

    pub fn int(self, bits: u32) -> Type<'m> {
        Type::new(unsafe { LLVMIntTypeInContext(self.context(), bits) })
    }

    pub fn pointer(self) -> Type<'m> {
        Type::new(unsafe { LLVMPointerTypeInContext(self.context(), 0) })
    }

    pub fn structure(self, fields: &[Type<'m>]) -> Type<'m> {
        Type::new(unsafe {
            LLVMStructTypeInContext(self.context(), raw_array(fields), count(fields.len()), 0)
        })
    }

    /// A constant array of bytes.
    pub fn bytes(self, bytes: &[u8]) -> Value<'m> {
        Value::new(unsafe {
            LLVMConstStringInContext2(self.context(), bytes.as_ptr().cast(), bytes.len(), 1)
        })
    }

    /// A constant array of constants.
    pub fn array(self, element: Type<'m>, values: &[Value<'m>]) -> Value<'m> {
        assert!(values.iter().all(|value| value.is_constant() && value.ty() == element));
        Value::new(unsafe { LLVMConstArray2(element.0, raw_array(values), values.len() as u64) })
    }
}
