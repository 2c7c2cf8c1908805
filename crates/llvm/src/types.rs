//! Types, and the constants of each type.

pub use llvm_sys::LLVMTypeKind as TypeKind;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Value, count, handle, raw_array};

handle!(Type(LLVMTypeRef));

impl<'m> Type<'m> {
    pub fn kind(self) -> TypeKind {
        unsafe { LLVMGetTypeKind(self.0) }
    }

    pub fn is_void(self) -> bool {
        self.kind() == TypeKind::LLVMVoidTypeKind
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == TypeKind::LLVMPointerTypeKind
    }

    /// Whether this is a vector, fixed or scalable.
    pub fn is_vector(self) -> bool {
        matches!(self.kind(), TypeKind::LLVMVectorTypeKind | TypeKind::LLVMScalableVectorTypeKind)
    }

    /// Whether this is a floating-point scalar.
    pub fn is_float(self) -> bool {
        use TypeKind::*;
        matches!(
            self.kind(),
            LLVMHalfTypeKind
                | LLVMBFloatTypeKind
                | LLVMFloatTypeKind
                | LLVMDoubleTypeKind
                | LLVMX86_FP80TypeKind
                | LLVMFP128TypeKind
                | LLVMPPC_FP128TypeKind
        )
    }

    /// The width of an integer type.
    pub fn int_bits(self) -> Option<u32> {
        (self.kind() == TypeKind::LLVMIntegerTypeKind)
            .then(|| unsafe { LLVMGetIntTypeWidth(self.0) })
    }

    /// A vector's lane type; any other type itself.
    pub fn scalar(self) -> Self {
        if self.is_vector() { Self::new(unsafe { LLVMGetElementType(self.0) }) } else { self }
    }

    /// A vector's (minimum) number of lanes.
    pub fn lanes(self) -> Option<u32> {
        self.is_vector().then(|| unsafe { LLVMGetVectorSize(self.0) })
    }

    /// The types this one is made of: fields, an element, or a return type and the parameters.
    pub fn parts(self) -> Vec<Self> {
        let size = unsafe { LLVMGetNumContainedTypes(self.0) };
        let mut parts = vec![self; size as usize];
        // SAFETY: `parts` has room for every contained type.
        unsafe { LLVMGetSubtypes(self.0, parts.as_mut_ptr().cast()) };
        parts
    }

    pub fn vector(self, lanes: u32) -> Self {
        Self::new(unsafe { LLVMVectorType(self.0, lanes) })
    }

    pub fn array(self, length: u64) -> Self {
        Self::new(unsafe { LLVMArrayType2(self.0, length) })
    }

    /// The type of a function that returns `self`.
    pub fn function(self, parameters: &[Self]) -> Self {
        Self::new(unsafe {
            LLVMFunctionType(self.0, raw_array(parameters), count(parameters.len()), 0)
        })
    }

    pub fn is_variadic(self) -> bool {
        self.kind() == TypeKind::LLVMFunctionTypeKind
            && unsafe { LLVMIsFunctionVarArg(self.0) != 0 }
    }

    /// A constant of this integer type.
    pub fn constant(self, value: u64) -> Value<'m> {
        assert!(self.int_bits().is_some(), "{self} is not an integer type");
        Value::new(unsafe { LLVMConstInt(self.0, value, 0) })
    }

    pub fn zero(self) -> Value<'m> {
        Value::new(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value<'m> {
        Value::new(unsafe { LLVMGetPoison(self.0) })
    }
}

impl std::fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        // SAFETY: LLVM returns a terminated string, which is ours to free.
        unsafe {
            let text = LLVMPrintTypeToString(self.0);
            let written = f.write_str(&std::ffi::CStr::from_ptr(text).to_string_lossy());
            LLVMDisposeMessage(text);
            written
        }
    }
}
