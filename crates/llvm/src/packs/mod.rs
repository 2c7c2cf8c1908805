//! What builtin packs and the other architectures need of LLVM.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::text::Str;
use crate::{Inst, Module};

unsafe extern "C" {
    fn tailor_aarch64_cpu_supports_bit(name: Str) -> i32;
    fn tailor_riscv_cpu_supports_bit(name: Str) -> i32;
    fn tailor_module_warning(context: LLVMContextRef, message: Str);
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on AArch64.
pub fn aarch64_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_aarch64_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

/// The bit that clang tests for `__builtin_cpu_supports(name)` on RISC-V.
pub fn riscv_cpu_supports_bit(name: &str) -> Option<u32> {
    unsafe { tailor_riscv_cpu_supports_bit(Str::new(name)) }.try_into().ok()
}

impl Module<'_> {
    /// Reports a warning that has no place in the source.
    pub fn warning(self, message: &str) {
        unsafe { tailor_module_warning(self.context(), Str::new(message)) }
    }
}

impl Inst<'_> {
    /// Whether this has the `reassoc` flag.
    pub fn may_reassociate(self) -> bool {
        unsafe {
            LLVMCanValueUseFastMathFlags(self.0) != 0
                && LLVMGetFastMathFlags(self.0) & llvm_sys::LLVMFastMathAllowReassoc != 0
        }
    }
}
