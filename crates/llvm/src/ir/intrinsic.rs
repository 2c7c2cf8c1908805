//! Intrinsics.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Function, Module, Type, TypeKind};
use crate::ffi::{Str, raw_array};

unsafe extern "C" {
    fn tailor_intrinsic_of_type(
        module: LLVMModuleRef,
        name: Str,
        signature: LLVMTypeRef,
    ) -> LLVMValueRef;
}

impl Function<'_> {
    /// Whether LLVM treats this as an intrinsic, known to it or not.
    pub fn is_llvms(self) -> bool {
        self.name_starts_with("llvm.")
    }

    pub fn is_intrinsic(self) -> bool {
        unsafe { LLVMGetIntrinsicID(self.0) != 0 }
    }

    /// An intrinsic's name without its type suffixes, such as `llvm.ctpop`.
    pub fn intrinsic_name(self) -> Option<&'static str> {
        let id = unsafe { LLVMGetIntrinsicID(self.0) };
        let name = |size: &mut usize| unsafe { LLVMIntrinsicGetName(id, size) };
        (id != 0).then(|| std::str::from_utf8(Str::returned_by(name).bytes()).ok())?
    }
}

impl<'m> Module<'m> {
    /// Declares an intrinsic, given its name without suffixes and the types that it is overloaded on.
    pub fn intrinsic(self, name: &str, overloads: &[Type<'m>]) -> Option<Function<'m>> {
        let id = unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) };
        (id != 0).then(|| {
            Function::new(unsafe {
                LLVMGetIntrinsicDeclaration(self.0, id, raw_array(overloads), overloads.len())
            })
        })
    }

    /// Declares the overload of an intrinsic that has this signature, if there is one.
    pub fn intrinsic_of_type(self, name: &str, signature: Type<'m>) -> Option<Function<'m>> {
        assert_eq!(signature.kind(), TypeKind::LLVMFunctionTypeKind);
        let declare = || unsafe { tailor_intrinsic_of_type(self.0, Str::new(name), signature.0) };
        Function::nullable(is_intrinsic(name).then(declare)?)
    }
}

/// Whether LLVM has an intrinsic of this name, with or without type suffixes.
pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.")
        && unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) != 0 }
}
