//! Symbols: what functions, variables and aliases share.

use std::ffi::CStr;

use llvm_sys::comdat::{LLVMGetComdat, LLVMGetOrInsertComdat, LLVMSetComdat};
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMDLLStorageClass, LLVMUnnamedAddr, LLVMVisibility};

use super::{Linkage, Module, Type, Value};
use crate::ffi::{terminated, value_kind};

unsafe extern "C" {
    fn tailor_is_interposable(global: LLVMValueRef) -> bool;
    fn tailor_is_dso_local(global: LLVMValueRef) -> bool;
    fn tailor_set_dso_local(global: LLVMValueRef, local: bool);
    fn tailor_remove_dead_constant_users(global: LLVMValueRef);
}

value_kind!(
    /// A function, variable or alias.
    Global: Value
);

impl<'m> Global<'m> {
    pub fn module(self) -> Module<'m> {
        Module::new(unsafe { LLVMGetGlobalParent(self.0) })
    }

    /// A function's signature, or the type of a variable's contents.
    pub fn value_type(self) -> Type<'m> {
        Type::new(unsafe { LLVMGlobalGetValueType(self.0) })
    }

    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.0) != 0 }
    }

    pub fn linkage(self) -> Linkage {
        unsafe { LLVMGetLinkage(self.0) }
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.0, linkage) }
    }

    pub fn is_local(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMInternalLinkage | Linkage::LLVMPrivateLinkage)
    }

    /// Whether every definition of this symbol in the program must mean the same.
    pub fn is_one_definition(self) -> bool {
        matches!(self.linkage(), Linkage::LLVMLinkOnceODRLinkage | Linkage::LLVMWeakODRLinkage)
    }

    /// Whether the static linker may choose a different definition.
    pub fn is_interposable(self) -> bool {
        unsafe { tailor_is_interposable(self.0) }
    }

    /// Whether the dynamic linker cannot choose a different definition.
    pub fn is_dso_local(self) -> bool {
        unsafe { tailor_is_dso_local(self.0) }
    }

    /// Makes this a symbol of its own file only, whose address nobody compares.
    pub fn make_local(self) {
        self.set_linkage(Linkage::LLVMInternalLinkage);
        self.set_comdat(None);
        unsafe {
            LLVMSetDLLStorageClass(self.0, LLVMDLLStorageClass::LLVMDefaultStorageClass);
            LLVMSetUnnamedAddress(self.0, LLVMUnnamedAddr::LLVMGlobalUnnamedAddr);
        }
    }

    /// Makes this a symbol that the files of one executable or library share, and do not export.
    pub fn make_shared_hidden(self) {
        self.set_linkage(Linkage::LLVMLinkOnceODRLinkage);
        self.hide();
    }

    /// Keeps the symbol within one executable or library.
    pub fn hide(self) {
        unsafe {
            LLVMSetVisibility(self.0, LLVMVisibility::LLVMHiddenVisibility);
            tailor_set_dso_local(self.0, self.linkage() != Linkage::LLVMExternalWeakLinkage);
        }
    }

    fn is_object(self) -> bool {
        unsafe { !LLVMIsAGlobalObject(self.0).is_null() }
    }

    pub fn has_comdat(self) -> bool {
        self.comdat().is_some()
    }

    /// A number that the members of one group share.
    pub fn comdat(self) -> Option<usize> {
        self.is_object().then(|| unsafe { LLVMGetComdat(self.0) }.addr()).filter(|&it| it != 0)
    }

    /// Puts the symbol into the named group, which the linker keeps or drops as a whole.
    pub fn set_comdat(self, name: Option<&str>) {
        assert!(self.is_object(), "an alias has no group of its own");
        let group = name.map_or(std::ptr::null_mut(), |name| unsafe {
            LLVMGetOrInsertComdat(self.module().0, terminated(name).as_ptr())
        });
        unsafe { LLVMSetComdat(self.0, group) }
    }

    /// Puts the symbol into `other`'s group, or into none if that has none.
    pub fn join_comdat_of(self, other: Self) {
        assert!(self.is_object() && other.is_object(), "an alias has no group of its own");
        unsafe { LLVMSetComdat(self.0, LLVMGetComdat(other.0)) }
    }

    /// An empty name stands for no section.
    pub fn set_section(self, name: &str) {
        assert!(self.is_object(), "an alias has no section of its own");
        unsafe { LLVMSetSection(self.0, terminated(name).as_ptr()) }
    }

    pub fn set_alignment(self, bytes: u32) {
        assert!(self.is_object(), "an alias has no alignment of its own");
        unsafe { LLVMSetAlignment(self.0, bytes) }
    }

    pub fn is_variable(self) -> bool {
        unsafe { !LLVMIsAGlobalVariable(self.0).is_null() }
    }

    pub fn is_constant_variable(self) -> bool {
        self.is_variable() && unsafe { LLVMIsGlobalConstant(self.0) != 0 }
    }

    pub fn initializer(self) -> Option<Value<'m>> {
        self.is_variable().then(|| Value::nullable(unsafe { LLVMGetInitializer(self.0) }))?
    }

    /// Deletes a function or variable if nothing uses it, and says whether it did.
    pub fn erase_if_unused(self) -> bool {
        unsafe { tailor_remove_dead_constant_users(self.0) };
        if self.is_used() {
            return false;
        }
        match self.as_function() {
            Some(function) => unsafe { LLVMDeleteFunction(function.0) },
            None if self.is_variable() => unsafe { LLVMDeleteGlobal(self.0) },
            None => return false,
        }
        true
    }

    pub fn section(self) -> Option<String> {
        // SAFETY: a section's name is null or terminated.
        let name = unsafe { LLVMGetSection(self.0).as_ref().map(|first| CStr::from_ptr(first)) }?;
        (!name.is_empty()).then(|| name.to_string_lossy().into_owned())
    }

    /// Whether this definition is dropped when nothing in its module uses it.
    pub fn is_discardable(self) -> bool {
        use Linkage::*;
        self.is_local()
            || matches!(
                self.linkage(),
                LLVMLinkOnceAnyLinkage | LLVMLinkOnceODRLinkage | LLVMAvailableExternallyLinkage
            )
    }

    /// Whether this is a literal: a constant whose address means nothing.
    pub fn is_literal(self) -> bool {
        self.is_constant_variable() && self.is_local() && self.has_unnamed_address()
    }

    /// Whether no program compares this symbol's address.
    pub fn has_unnamed_address(self) -> bool {
        let kind = unsafe { LLVMGetUnnamedAddress(self.0) };
        kind == LLVMUnnamedAddr::LLVMGlobalUnnamedAddr
    }

    /// Says that its address counts, so that it goes into no section whose entries the linker merges.
    pub fn keep_address(self) {
        unsafe { LLVMSetUnnamedAddress(self.0, LLVMUnnamedAddr::LLVMNoUnnamedAddr) }
    }

    /// A variable's stated alignment in bytes, or 0.
    pub fn alignment(self) -> u32 {
        if self.is_variable() { unsafe { LLVMGetAlignment(self.0) } } else { 0 }
    }

    /// Makes a new symbol as visible outside its library as `other` is.
    pub fn copy_visibility(self, other: Self) {
        unsafe { LLVMSetVisibility(self.0, LLVMGetVisibility(other.0)) }
    }

    /// Gives a definition a second name, with the same linkage and visibility.
    pub fn add_alias(self, name: &str) -> Self {
        let (module, ty, name) = (self.module().0, self.value_type().0, terminated(name));
        let alias = Self::new(unsafe { LLVMAddAlias2(module, ty, 0, self.0, name.as_ptr()) });
        alias.set_linkage(self.linkage());
        alias.copy_visibility(self);
        alias
    }

    /// Gives each thread its own copy of a variable.
    pub fn make_per_thread(self) {
        assert!(self.is_variable());
        unsafe { LLVMSetThreadLocal(self.0, 1) }
    }
}
