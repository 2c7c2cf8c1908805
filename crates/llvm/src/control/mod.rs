//! What per-function options need of the IR. The C++ half is `bridge/control.cpp`.

use std::ffi::{CStr, c_char};

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::target_machine::{LLVMGetDefaultTargetTriple, LLVMGetHostCPUFeatures};

use crate::text::Str;
use crate::{Function, Inst, Type};

unsafe extern "C" {
    fn tailor_call_in_registers(call: LLVMValueRef, types: *mut LLVMTypeRef, count: usize);
    fn tailor_define_in_registers(
        function: LLVMValueRef,
        types: *mut LLVMTypeRef,
        count: usize,
    ) -> LLVMValueRef;
    fn tailor_clear_math_licences(inst: LLVMValueRef);
    fn tailor_end_block_at(inst: LLVMValueRef);
    fn tailor_is_address_taken(function: LLVMValueRef) -> bool;
    fn tailor_let_integers_wrap(inst: LLVMValueRef);
    fn tailor_let_pointers_wrap(inst: LLVMValueRef);
    fn tailor_insert_assembly(before: LLVMValueRef, text: *const c_char, clobbers: *const c_char);
}

/// One or two of LLVM's fast-math flags.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u32)]
pub enum Licence {
    Reassociate = llvm_sys::LLVMFastMathAllowReassoc,
    FiniteOnly = llvm_sys::LLVMFastMathNoNaNs | llvm_sys::LLVMFastMathNoInfs,
    NoSignedZeros = llvm_sys::LLVMFastMathNoSignedZeros,
    Reciprocal = llvm_sys::LLVMFastMathAllowReciprocal,
    Contract = llvm_sys::LLVMFastMathAllowContract,
    Approximate = llvm_sys::LLVMFastMathApproxFunc,
}

fn raw_types(types: &[Option<Type>]) -> Vec<LLVMTypeRef> {
    types.iter().map(|ty| ty.map_or(std::ptr::null_mut(), |ty| ty.0)).collect()
}

impl<'m> Inst<'m> {
    /// Gives or takes a licence, if this instruction can have any. Says whether that changed it.
    pub fn set_licence(self, licence: Licence, is_given: bool) -> bool {
        if unsafe { LLVMCanValueUseFastMathFlags(self.0) } == 0 {
            return false;
        }
        let old = unsafe { LLVMGetFastMathFlags(self.0) };
        let new = if is_given { old | licence as u32 } else { old & !(licence as u32) };
        // The C interface can only add flags.
        unsafe { tailor_clear_math_licences(self.0) };
        unsafe { LLVMSetFastMathFlags(self.0, new) };
        new != old
    }

    /// Makes signed overflow in this instruction wrap.
    pub fn let_integers_wrap(self) {
        unsafe { tailor_let_integers_wrap(self.0) }
    }

    /// Makes overflow wrap, if this instruction computes an address.
    pub fn let_pointers_wrap(self) {
        unsafe { tailor_let_pointers_wrap(self.0) }
    }

    /// Replaces this instruction and the rest of its block by `unreachable`.
    pub fn end_block_here(self) {
        unsafe { tailor_end_block_at(self.0) }
    }

    /// Inserts inline assembly without operands before this instruction.
    pub fn prepend_assembly(self, text: &CStr, clobbers: &CStr) {
        unsafe { tailor_insert_assembly(self.0, text.as_ptr(), clobbers.as_ptr()) }
    }

    /// The constraints of the inline assembly that this calls.
    pub fn assembly_constraints(self) -> Option<String> {
        let assembly = self.called_value().filter(|callee| callee.as_inline_asm().is_some())?;
        let text = |size: &mut usize| unsafe { LLVMGetInlineAsmConstraintString(assembly.0, size) };
        Some(Str::returned_by(text).text().into_owned())
    }

    /// Replaces a call by one that passes values of these types, in place of its `byval` and
    /// `sret` pointers at the same positions.
    pub fn pass_in_registers(self, types: &[Option<Type<'m>>]) {
        let mut raw = raw_types(types);
        unsafe { tailor_call_in_registers(self.call(), raw.as_mut_ptr(), raw.len()) }
    }
}

impl<'m> Function<'m> {
    /// Whether anything but a direct call uses this function.
    pub fn is_address_taken(self) -> bool {
        unsafe { tailor_is_address_taken(self.0) }
    }

    /// Does to a function what [`Inst::pass_in_registers`] does to a call, and erases the old one.
    pub fn take_in_registers(self, types: &[Option<Type<'m>>]) -> Self {
        assert_eq!(types.len(), self.parameters().len(), "one entry for each parameter");
        let mut raw = raw_types(types);
        Self::new(unsafe { tailor_define_in_registers(self.0, raw.as_mut_ptr(), raw.len()) })
    }
}

fn owned_message(message: *mut c_char) -> String {
    // SAFETY: LLVM returned a terminated string, which is ours to free.
    unsafe {
        let text = CStr::from_ptr(message).to_string_lossy().into_owned();
        LLVMDisposeMessage(message);
        text
    }
}

pub fn host_triple() -> String {
    owned_message(unsafe { LLVMGetDefaultTargetTriple() })
}

/// The features of the CPU that runs this process, as in `+avx2,-xop`.
pub fn host_features() -> String {
    owned_message(unsafe { LLVMGetHostCPUFeatures() })
}
