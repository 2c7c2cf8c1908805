//! Effects on memory, most of all on what IR cannot address: the floating-point environment.

use llvm_sys::prelude::*;

use super::{Function, Inst};

unsafe extern "C" {
    fn tailor_hidden_access(owner: LLVMValueRef) -> HiddenAccess;
    fn tailor_allow_hidden_access(owner: LLVMValueRef, access: HiddenAccess);
    fn tailor_set_only_hidden_access(function: LLVMValueRef, access: HiddenAccess);
    fn tailor_set_only_argument_access(function: LLVMValueRef);
    fn tailor_set_only_errno_write(function: LLVMValueRef);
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

    /// Says that this function touches only what its arguments point to.
    pub fn set_only_argument_access(self) {
        unsafe { tailor_set_only_argument_access(self.0) }
    }

    /// Says that this function's only effect on memory is to set `errno`.
    pub fn set_only_errno_write(self) {
        unsafe { tailor_set_only_errno_write(self.0) }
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
