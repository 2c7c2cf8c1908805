//! Comparing what two parses of one file made of a symbol.

use std::ffi::c_void;

use llvm_sys::prelude::*;

use crate::ffi::contain;
use crate::ir::{Global, Type};

/// How one symbol refers to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Mention {
    InCode,
    InData,
    /// It holds the address of a label in that function.
    Label,
}

/// What two symbols refer to in the same place.
#[derive(Clone, Copy)]
pub struct Reference<'m> {
    pub own: Global<'m>,
    pub other: Global<'m>,
    pub mention: Mention,
}

/// Receives each `Reference`.
#[repr(C)]
struct References {
    state: *mut c_void,
    call: unsafe extern "C" fn(*mut c_void, LLVMValueRef, LLVMValueRef, Mention),
}

unsafe extern "C" {
    fn tailor_is_same_type(first: LLVMTypeRef, second: LLVMTypeRef) -> bool;
    fn tailor_is_plain_literal(symbol: LLVMValueRef) -> bool;
    fn tailor_reads_alike(first: LLVMValueRef, second: LLVMValueRef, note: References) -> bool;
}

impl Type<'_> {
    /// Whether the two differ in no more than the names of structures.
    pub fn is_laid_out_as(self, other: Self) -> bool {
        unsafe { tailor_is_same_type(self.0, other.0) }
    }
}

impl<'m> Global<'m> {
    /// Whether this is a constant without a name or a section, which `reads_like` takes as part of its users.
    pub fn is_plain_literal(self) -> bool {
        unsafe { tailor_is_plain_literal(self.0) }
    }

    /// What the two refer to, if they differ in nothing else but their targets, their alignment
    /// and their debug info.
    pub fn reads_like(self, other: Self) -> Option<Vec<Reference<'m>>> {
        unsafe extern "C" fn note(
            state: *mut c_void,
            own: LLVMValueRef,
            other: LLVMValueRef,
            mention: Mention,
        ) {
            contain(|| {
                let found = Reference { own: Global::new(own), other: Global::new(other), mention };
                // SAFETY: `state` is the vector below, which nothing else touches during the call.
                unsafe { &mut *state.cast::<Vec<Reference>>() }.push(found);
            })
        }
        let mut found: Vec<Reference> = Vec::new();
        let references = References { state: std::ptr::from_mut(&mut found).cast(), call: note };
        unsafe { tailor_reads_alike(self.0, other.0, references) }.then_some(found)
    }

    /// The symbols that this one's body or initial value refers to, also through literals and aliases.
    pub fn references(self) -> impl Iterator<Item = Self> {
        self.reads_like(self).into_iter().flatten().map(|reference| reference.own)
    }
}
