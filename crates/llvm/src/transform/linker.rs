//! Reading, writing and linking modules.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::ffi::{Sink, Str, checked};
use crate::ir::Module;

unsafe extern "C" {
    fn tailor_write_bitcode(module: LLVMModuleRef, bitcode: Sink);
    fn tailor_link_ir(module: LLVMModuleRef, name: Str, contents: Str, error: Sink) -> bool;
    fn tailor_link_tagged(
        module: LLVMModuleRef,
        bitcode: Str,
        tag: Str,
        names: Sink,
        error: Sink,
    ) -> bool;
    fn tailor_parse_beside(
        module: LLVMModuleRef,
        name: Str,
        contents: Str,
        error: Sink,
    ) -> LLVMModuleRef;
}

/// A module with another's types, triple and layout. It is deleted when this is dropped.
pub struct Scratch<'m>(Module<'m>);

impl Drop for Scratch<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeModule(self.0.0) }
    }
}

impl Module<'_> {
    pub fn bitcode(self) -> Vec<u8> {
        let mut bytes = Vec::new();
        unsafe { tailor_write_bitcode(self.0, Sink::of_bytes(&mut bytes)) };
        bytes
    }

    /// Links IR, as text or bitcode, into this module, under this module's triple and flags.
    /// Handles to the declarations that it defines do not survive.
    pub fn link(self, name: &str, contents: &[u8]) -> Result<(), String> {
        checked(|error| unsafe {
            tailor_link_ir(self.0, Str::new(name), Str::new(contents), error)
        })
    }

    /// Links in bitcode whose every symbol, declarations and constructor lists included, has
    /// `tag` added to its name. Returns the names without it. Unused discardable ones are left out.
    pub fn link_tagged(self, bitcode: &[u8], tag: &str) -> Result<Vec<String>, String> {
        let mut names = Vec::new();
        checked(|error| unsafe {
            tailor_link_tagged(
                self.0,
                Str::new(bitcode),
                Str::new(tag),
                Sink::new(&mut names),
                error,
            )
        })?;
        Ok(names)
    }
}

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
}
