//! LLVM's table of the C library.

use llvm_sys::prelude::*;

use crate::ir::{Function, Inst};
use crate::pass::{Host, RawHost};

unsafe extern "C" {
    fn tailor_library_prototype(function: LLVMValueRef) -> Prototype;
    fn tailor_has_vector_routine(host: *mut RawHost, call: LLVMValueRef) -> bool;
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(u8)]
pub enum Prototype {
    /// The table lacks the name.
    Unknown,
    Matches,
    /// The name is the library's, but not the signature.
    Differs,
}

impl Function<'_> {
    /// What LLVM's table of the C library says of a function with this one's name.
    pub fn library_prototype(self) -> Prototype {
        unsafe { tailor_library_prototype(self.0) }
    }
}

impl<'m> Host<'m> {
    /// Whether the library that `-fveclib` names has a vector form of what this calls.
    pub fn has_vector_routine(&self, call: Inst<'m>) -> bool {
        unsafe { tailor_has_vector_routine(self.raw, call.call()) }
    }
}
