//! Modules in which code is made ready before it joins the one being compiled.

use llvm_sys::bit_writer::LLVMWriteBitcodeToMemoryBuffer;
use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::Module;
use crate::text::{Sink, Str, checked};

unsafe extern "C" {
    fn tailor_parse_beside(
        module: LLVMModuleRef,
        name: Str,
        contents: Str,
        error: Sink,
    ) -> LLVMModuleRef;
}

/// A module with another's types, triple and layout. It is deleted when this is dropped.
pub struct Scratch<'m>(Module<'m>);

impl<'m> Scratch<'m> {
    /// Reads and verifies IR, as text or bitcode, without its debug info and file-level assembly.
    pub fn parse(beside: Module<'m>, name: &str, contents: &[u8]) -> Result<Self, String> {
        let mut raw = std::ptr::null_mut();
        checked(|error| {
            raw =
                unsafe { tailor_parse_beside(beside.0, Str::new(name), Str::new(contents), error) };
            !raw.is_null()
        })?;
        let scratch = Self(Module::new(raw));
        scratch.0.verify().map_err(|fault| format!("{name}: {fault}"))?;
        Ok(scratch)
    }

    pub fn module(&self) -> Module<'_> {
        self.0
    }

    pub fn bitcode(&self) -> Vec<u8> {
        // SAFETY: the buffer holds that many bytes until it is disposed of.
        unsafe {
            let buffer = LLVMWriteBitcodeToMemoryBuffer(self.0.0);
            let (start, size) = (LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
            let bytes = std::slice::from_raw_parts(start.cast(), size).to_vec();
            LLVMDisposeMemoryBuffer(buffer);
            bytes
        }
    }
}

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.0.0) }
    }
}
