//! LLVM's table of the C library.

use llvm_sys::prelude::*;

use crate::ir::Function;

unsafe extern "C" {
    fn tailor_library_prototype(function: LLVMValueRef) -> Prototype;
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
