//! Reading, writing and linking modules.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::ffi::{Sink, Str, checked, raw_array};
use crate::ir::{Global, Module};

unsafe extern "C" {
    fn tailor_write_bitcode(module: LLVMModuleRef, bitcode: Sink);
    fn tailor_link_ir(module: LLVMModuleRef, name: Str, contents: Str, error: Sink) -> bool;
    fn tailor_link_tagged(
        module: LLVMModuleRef,
        bitcode: Str,
        tag: Str,
        names: Sink,
        aliases: Sink,
        error: Sink,
    ) -> bool;
    fn tailor_clear_module(module: LLVMModuleRef);
    fn tailor_replace_symbols(module: LLVMModuleRef, pairs: *mut LLVMValueRef, count: usize);
    fn tailor_give_way(symbol: LLVMValueRef, heir: LLVMValueRef);
    fn tailor_parse_beside(
        module: LLVMModuleRef,
        name: Str,
        contents: Str,
        error: Sink,
    ) -> LLVMModuleRef;
}

/// What `link_tagged` found. All names are without the tag.
pub struct Imported {
    /// The functions and variables. Those that are discardable and unused were not linked in.
    pub names: Vec<String>,
    /// Each alias that other files see, and what it stands for. The aliases themselves are left out.
    pub aliases: Vec<(String, String)>,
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

    /// Links in bitcode whose every symbol, declarations and constructor lists included, has `tag`
    /// added to its name.
    pub fn link_tagged(self, bitcode: &[u8], tag: &str) -> Result<Imported, String> {
        let (mut names, mut aliases) = (Vec::new(), Vec::new());
        checked(|error| unsafe {
            tailor_link_tagged(
                self.0,
                Str::new(bitcode),
                Str::new(tag),
                Sink::new(&mut names),
                Sink::new(&mut aliases),
                error,
            )
        })?;
        let aliases =
            aliases.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
        Ok(Imported { names, aliases })
    }

    /// Deletes every symbol, so that the rest of the pipeline has nothing to do.
    pub fn clear(self) {
        unsafe { tailor_clear_module(self.0) }
    }
}

impl<'m> Module<'m> {
    /// Replaces each first symbol by the second, in one walk over each initial value.
    pub fn replace_symbols(self, pairs: &[[Global<'m>; 2]]) {
        assert!(pairs.iter().all(|[old, new]| old.ty() == new.ty() && old != new));
        unsafe { tailor_replace_symbols(self.0, raw_array(pairs.as_flattened()), pairs.len()) }
    }
}

impl Global<'_> {
    /// Makes a declaration of a function or variable. `heir` takes over a variable's debug info.
    pub fn give_way_to(self, heir: Self) {
        unsafe { tailor_give_way(self.0, heir.0) }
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
