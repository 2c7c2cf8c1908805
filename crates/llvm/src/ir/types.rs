//! Types.

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMGetModuleDataLayout, LLVMPointerSize, LLVMSizeOfTypeInBits};

use super::{Module, TypeKind};
use crate::ffi::{count, handle, owned_message, raw_array};

handle!(Type(LLVMTypeRef));

impl Type<'_> {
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

    /// Whether this is a floating-point type, or is made of one.
    pub fn holds_float(self) -> bool {
        self.is_float() || self.parts().into_iter().any(Self::holds_float)
    }

    pub fn is_scalable(self) -> bool {
        self.kind() == TypeKind::LLVMScalableVectorTypeKind
    }

    /// The number of lanes of a vector whose length is known.
    pub fn fixed_lanes(self) -> Option<u32> {
        self.lanes().filter(|_| self.kind() == TypeKind::LLVMVectorTypeKind)
    }

    /// The type of this shape whose lanes are `scalar`s.
    pub fn with_scalar(self, scalar: Self) -> Self {
        match (self.fixed_lanes(), self.lanes()) {
            (Some(lanes), _) => scalar.vector(lanes),
            (None, Some(lanes)) => Self::new(unsafe { LLVMScalableVectorType(scalar.0, lanes) }),
            (None, None) => scalar,
        }
    }
}

impl<'m> Module<'m> {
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

    pub fn float(self) -> Type<'m> {
        Type::new(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    pub fn double(self) -> Type<'m> {
        Type::new(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub fn quad(self) -> Type<'m> {
        Type::new(unsafe { LLVMFP128TypeInContext(self.context()) })
    }

    /// IEEE's type of 16, 32 or 64 bits.
    pub fn ieee_type(self, bits: u32) -> Type<'m> {
        let get = match bits {
            16 => LLVMHalfTypeInContext,
            32 => LLVMFloatTypeInContext,
            _ => LLVMDoubleTypeInContext,
        };
        Type::new(unsafe { get(self.context()) })
    }

    /// The size of a value of this type, if it has a fixed one.
    pub fn bits_of(self, ty: Type<'m>) -> Option<u64> {
        fn is_scalable(ty: Type) -> bool {
            ty.kind() == TypeKind::LLVMScalableVectorTypeKind
                || ty.kind() == TypeKind::LLVMTargetExtTypeKind
                || ty.parts().into_iter().any(is_scalable)
        }
        let is_fixed = unsafe { LLVMTypeIsSized(ty.0) != 0 } && !is_scalable(ty);
        is_fixed.then(|| unsafe { LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(self.0), ty.0) })
    }

    pub fn address_bits(self) -> u32 {
        8 * unsafe { LLVMPointerSize(LLVMGetModuleDataLayout(self.0)) }
    }
}

impl std::fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&owned_message(unsafe { LLVMPrintTypeToString(self.0) }))
    }
}
