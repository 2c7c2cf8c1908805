//! What builtin packs and the other architectures need of LLVM.

mod scratch;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target::{LLVMGetModuleDataLayout, LLVMPointerSize};
pub use scratch::Scratch;

use crate::text::Str;
use crate::{Builder, CallingConvention, Function, Global, Inst, Module, Opcode, Type, Value};

unsafe extern "C" {
    fn tailor_aarch64_cpu_supports_bit(name: Str) -> i32;
    fn tailor_riscv_cpu_supports_bit(name: Str) -> i32;
    fn tailor_module_warning(context: LLVMContextRef, message: Str);
    fn tailor_intrinsic_of_type(
        module: LLVMModuleRef,
        name: Str,
        signature: LLVMTypeRef,
    ) -> LLVMValueRef;
    fn tailor_is_library_function(function: LLVMValueRef) -> bool;
    fn tailor_describe_at(function: LLVMValueRef, model: LLVMValueRef);
    fn tailor_build_broadcast(
        builder: LLVMBuilderRef,
        lanes: u32,
        scalar: LLVMValueRef,
    ) -> LLVMValueRef;
}

impl CallingConvention {
    pub const SPIR_FUNCTION: Self = Self(75);
    pub const SPIR_KERNEL: Self = Self(76);
}

/// Whether LLVM has an intrinsic of this name, with or without type suffixes.
pub fn is_intrinsic(name: &str) -> bool {
    name.starts_with("llvm.")
        && unsafe { LLVMLookupIntrinsicID(name.as_ptr().cast(), name.len()) != 0 }
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on AArch64.
pub fn aarch64_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_aarch64_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on RISC-V.
pub fn riscv_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_riscv_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

impl<'m> Module<'m> {
    /// Declares the overload of an intrinsic that has this signature, if there is one.
    pub fn intrinsic_of_type(self, name: &str, signature: Type<'m>) -> Option<Function<'m>> {
        assert_eq!(signature.kind(), crate::TypeKind::LLVMFunctionTypeKind);
        let declare = || unsafe { tailor_intrinsic_of_type(self.0, Str::new(name), signature.0) };
        Function::nullable(is_intrinsic(name).then(declare)?)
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

    pub fn address_bits(self) -> u32 {
        8 * unsafe { LLVMPointerSize(LLVMGetModuleDataLayout(self.0)) }
    }

    pub fn has_named_metadata(self, name: &str) -> bool {
        unsafe { !LLVMGetNamedMetadata(self.0, name.as_ptr().cast(), name.len()).is_null() }
    }

    /// Reports a warning that has no place in the source.
    pub fn warning(self, message: &str) {
        unsafe { tailor_module_warning(self.context(), Str::new(message)) }
    }
}

impl Value<'_> {
    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }
}

impl Global<'_> {
    /// Makes a new symbol as visible outside its library as `other` is.
    pub fn copy_visibility(self, other: Self) {
        unsafe { LLVMSetVisibility(self.0, LLVMGetVisibility(other.0)) }
    }

    /// Gives each thread its own copy of a variable.
    pub fn make_per_thread(self) {
        assert!(self.is_variable());
        unsafe { LLVMSetThreadLocal(self.0, 1) }
    }
}

impl Function<'_> {
    /// Whether this is a function of the C library that LLVM knows.
    pub fn is_of_c_library(self) -> bool {
        unsafe { tailor_is_library_function(self.0) }
    }

    /// Places a generated function, and all its code, at the source line where `model` starts.
    pub fn describe_at(self, model: Self) {
        unsafe { tailor_describe_at(self.0, model.0) }
    }
}

impl<'m> Builder<'m> {
    /// A vector with a scalar in every lane.
    pub fn broadcast(&self, scalar: Value<'m>, lanes: u32) -> Value<'m> {
        Value::new(unsafe { tailor_build_broadcast(self.0, lanes, scalar.0) })
    }

    /// Copies a value of a type, padding included, between addresses of any alignment.
    pub fn copy_memory(&self, to: Value<'m>, from: Value<'m>, ty: Type<'m>) {
        unsafe { LLVMBuildMemCpy(self.0, to.0, 1, from.0, 1, LLVMSizeOf(ty.0)) };
    }
}

impl<'m> Inst<'m> {
    /// The type that an `alloca` makes room for.
    pub fn room_type(self) -> Option<Type<'m>> {
        (self.opcode() == Opcode::LLVMAlloca)
            .then(|| Type::new(unsafe { LLVMGetAllocatedType(self.0) }))
    }

    /// Lets a load or store reach an address of any alignment.
    pub fn unaligned(self) -> Self {
        assert!(matches!(self.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore));
        unsafe { LLVMSetAlignment(self.0, 1) };
        self
    }

    /// Whether this has the `reassoc` flag.
    pub fn may_reassociate(self) -> bool {
        unsafe {
            LLVMCanValueUseFastMathFlags(self.0) != 0
                && LLVMGetFastMathFlags(self.0) & llvm_sys::LLVMFastMathAllowReassoc != 0
        }
    }
}
