//! The attributes of functions and calls.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::prelude::*;
use llvm_sys::{LLVMAttributeFunctionIndex, LLVMAttributeReturnIndex};

use super::{Function, Inst, Type};
use crate::ffi::{Str, count, handle};

handle!(Attribute(LLVMAttributeRef));

/// The part of a function or call that an attribute describes.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    Function,
    Return,
    Parameter(usize),
}

impl Slot {
    /// The slots of this many parameters, and that of the result.
    pub fn of_signature(parameters: usize) -> impl Iterator<Item = Self> {
        (0..parameters).map(Self::Parameter).chain([Self::Return])
    }
}

/// The attributes in one slot. A name that LLVM knows (`noinline`) means its built-in attribute,
/// and any other name (`target-cpu`) a string attribute.
#[derive(Clone, Copy)]
pub struct Attributes<'m> {
    owner: LLVMValueRef,
    is_call: bool,
    index: u32,
    lifetime: PhantomData<&'m ()>,
}

impl<'m> Attribute<'m> {
    /// The type that an attribute such as `byval` carries.
    pub fn type_value(self) -> Option<Type<'m>> {
        unsafe {
            (LLVMIsTypeAttribute(self.0) != 0).then(|| Type::new(LLVMGetTypeAttributeValue(self.0)))
        }
    }

    /// The number that an attribute such as `align` carries.
    pub fn int_value(self) -> Option<u64> {
        unsafe { (LLVMIsEnumAttribute(self.0) != 0).then(|| LLVMGetEnumAttributeValue(self.0)) }
    }
}

impl<'m> Function<'m> {
    pub fn attributes(self) -> Attributes<'m> {
        self.attributes_of(Slot::Function)
    }

    pub fn attributes_of(self, slot: Slot) -> Attributes<'m> {
        Attributes::new(self.0, false, slot)
    }
}

impl<'m> Inst<'m> {
    /// A call's own attributes, without its callee's.
    pub fn attributes(self) -> Attributes<'m> {
        self.attributes_of(Slot::Function)
    }

    pub fn attributes_of(self, slot: Slot) -> Attributes<'m> {
        Attributes::new(self.call(), true, slot)
    }
}

impl<'m> Attributes<'m> {
    fn new(owner: LLVMValueRef, is_call: bool, slot: Slot) -> Self {
        let index = match slot {
            Slot::Function => LLVMAttributeFunctionIndex,
            Slot::Return => LLVMAttributeReturnIndex,
            Slot::Parameter(index) => count(index + 1),
        };
        Self { owner, is_call, index, lifetime: PhantomData }
    }

    fn context(self) -> LLVMContextRef {
        unsafe { LLVMGetTypeContext(LLVMTypeOf(self.owner)) }
    }

    pub fn get(self, name: &str) -> Option<Attribute<'m>> {
        let Self { owner, index, .. } = self;
        let (key, size) = (name.as_ptr().cast(), count(name.len()));
        Attribute::nullable(unsafe {
            match (built_in(name), self.is_call) {
                (Some(kind), false) => LLVMGetEnumAttributeAtIndex(owner, index, kind),
                (Some(kind), true) => LLVMGetCallSiteEnumAttribute(owner, index, kind),
                (None, false) => LLVMGetStringAttributeAtIndex(owner, index, key, size),
                (None, true) => LLVMGetCallSiteStringAttribute(owner, index, key, size),
            }
        })
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The value of a string attribute.
    pub fn text(self, name: &str) -> Option<String> {
        let found =
            self.get(name).filter(|found| unsafe { LLVMIsStringAttribute(found.0) != 0 })?;
        let text =
            Str::returned_by_u32(|size| unsafe { LLVMGetStringAttributeValue(found.0, size) });
        Some(text.text().into_owned())
    }

    pub fn all(self) -> Vec<Attribute<'m>> {
        let Self { owner, index, is_call, .. } = self;
        let size =
            if is_call { LLVMGetCallSiteAttributeCount } else { LLVMGetAttributeCountAtIndex };
        let read = if is_call { LLVMGetCallSiteAttributes } else { LLVMGetAttributesAtIndex };
        let mut raw = vec![std::ptr::null_mut(); unsafe { size(owner, index) } as usize];
        // SAFETY: `raw` has room for every attribute in the slot.
        unsafe { read(owner, index, raw.as_mut_ptr()) };
        raw.into_iter().map(Attribute::new).collect()
    }

    pub fn insert(self, attribute: Attribute<'m>) {
        let add = if self.is_call { LLVMAddCallSiteAttribute } else { LLVMAddAttributeAtIndex };
        unsafe { add(self.owner, self.index, attribute.0) }
    }

    /// Adds an attribute that carries nothing.
    pub fn add(self, name: &str) {
        match built_in(name) {
            Some(_) => self.set_int(name, 0),
            None => self.set(name, ""),
        }
    }

    /// Adds a built-in attribute that carries a number.
    pub fn set_int(self, name: &str, value: u64) {
        let kind = built_in(name).expect("a built-in attribute");
        self.insert(Attribute::new(unsafe {
            LLVMCreateEnumAttribute(self.context(), kind, value)
        }));
    }

    /// Adds a string attribute.
    pub fn set(self, name: &str, value: &str) {
        let (key, text) = (name.as_ptr().cast(), value.as_ptr().cast());
        self.insert(Attribute::new(unsafe {
            LLVMCreateStringAttribute(
                self.context(),
                key,
                count(name.len()),
                text,
                count(value.len()),
            )
        }));
    }

    pub fn remove(self, name: &str) {
        let Self { owner, index, .. } = self;
        let (key, size) = (name.as_ptr().cast(), count(name.len()));
        unsafe {
            match (built_in(name), self.is_call) {
                (Some(kind), false) => LLVMRemoveEnumAttributeAtIndex(owner, index, kind),
                (Some(kind), true) => LLVMRemoveCallSiteEnumAttribute(owner, index, kind),
                (None, false) => LLVMRemoveStringAttributeAtIndex(owner, index, key, size),
                (None, true) => LLVMRemoveCallSiteStringAttribute(owner, index, key, size),
            }
        }
    }

    /// Makes the named attribute what it is in `other`, present or not.
    pub fn copy(self, name: &str, other: Self) {
        match other.get(name) {
            Some(attribute) => self.insert(attribute),
            None => self.remove(name),
        }
    }
}

fn built_in(name: &str) -> Option<u32> {
    let kind = unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) };
    (kind != 0).then_some(kind)
}
