//! Effects on the memory that IR cannot address, where LLVM keeps the floating-point environment.

use llvm_sys::prelude::*;

use super::{Function, Inst};

unsafe extern "C" {
    fn tailor_hidden_access(owner: LLVMValueRef) -> HiddenAccess;
    fn tailor_allow_hidden_access(owner: LLVMValueRef, access: HiddenAccess);
    fn tailor_set_only_hidden_access(function: LLVMValueRef, access: HiddenAccess);
}

/// LLVM's `ModRefInfo` for `inaccessiblemem`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum HiddenAccess {
    None,
    Read,
    Write,
    ReadWrite,
}

impl HiddenAccess {
    pub fn reads(self) -> bool {
        matches!(self, Self::Read | Self::ReadWrite)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Write | Self::ReadWrite)
    }
}

impl Function<'_> {
    pub fn hidden_access(self) -> HiddenAccess {
        unsafe { tailor_hidden_access(self.0) }
    }

    /// Weakens the `memory` attribute to permit `access`.
    pub fn allow_hidden_access(self, access: HiddenAccess) {
        unsafe { tailor_allow_hidden_access(self.0, access) }
    }

    /// Says that `access` is this function's only effect on memory.
    pub fn set_only_hidden_access(self, access: HiddenAccess) {
        unsafe { tailor_set_only_hidden_access(self.0, access) }
    }
}

impl Inst<'_> {
    /// A call's access, by its own attributes and its callee's.
    pub fn hidden_access(self) -> HiddenAccess {
        unsafe { tailor_hidden_access(self.call()) }
    }

    /// Weakens a call's own `memory` attribute to permit `access`.
    pub fn allow_hidden_access(self, access: HiddenAccess) {
        unsafe { tailor_allow_hidden_access(self.call(), access) }
    }
}
