//! Metadata nodes, and their attachment to instructions, symbols and modules.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Inst, Module, Value};
use crate::ffi::{Str, handle, raw_array};

unsafe extern "C" {
    fn tailor_metadata_size(node: LLVMMetadataRef) -> usize;
    fn tailor_metadata_operand(node: LLVMMetadataRef, index: usize) -> LLVMMetadataRef;
    fn tailor_metadata_string(node: LLVMMetadataRef, text: &mut Str) -> bool;
    fn tailor_metadata_value(node: LLVMMetadataRef) -> LLVMValueRef;
    fn tailor_loop_metadata(
        context: LLVMContextRef,
        hints: *mut LLVMMetadataRef,
        count: usize,
    ) -> LLVMMetadataRef;
    fn tailor_set_named_metadata(module: LLVMModuleRef, name: Str, present: bool);
    fn tailor_get_metadata(owner: LLVMValueRef, kind: Str) -> LLVMMetadataRef;
    fn tailor_set_metadata(owner: LLVMValueRef, kind: Str, node: LLVMMetadataRef);
    fn tailor_copy_attachments(to: LLVMValueRef, from: LLVMValueRef);
}

handle!(Metadata(LLVMMetadataRef));

impl<'m> From<Value<'m>> for Metadata<'m> {
    /// Wraps a value, or unwraps a metadata argument of an intrinsic.
    fn from(value: Value<'m>) -> Self {
        Self::new(unsafe { LLVMValueAsMetadata(value.0) })
    }
}

impl<'m> Metadata<'m> {
    /// A node's operands, without the null ones.
    pub fn operands(self) -> Vec<Self> {
        (0..unsafe { tailor_metadata_size(self.0) })
            .filter_map(|index| Self::nullable(unsafe { tailor_metadata_operand(self.0, index) }))
            .collect()
    }

    pub fn as_text(self) -> Option<String> {
        let mut text = Str::new("");
        unsafe { tailor_metadata_string(self.0, &mut text) }.then(|| text.text().into_owned())
    }

    pub fn as_value(self) -> Option<Value<'m>> {
        Value::nullable(unsafe { tailor_metadata_value(self.0) })
    }
}

impl<'m> Module<'m> {
    pub fn metadata_text(self, text: &str) -> Metadata<'m> {
        Metadata::new(unsafe {
            LLVMMDStringInContext2(self.context(), text.as_ptr().cast(), text.len())
        })
    }

    pub fn metadata_node(self, operands: &[Metadata<'m>]) -> Metadata<'m> {
        Metadata::new(unsafe {
            LLVMMDNodeInContext2(self.context(), raw_array(operands), operands.len())
        })
    }

    /// A distinct node that names itself and then the hints, as `llvm.loop` wants.
    pub fn loop_metadata(self, hints: &[Metadata<'m>]) -> Metadata<'m> {
        Metadata::new(unsafe {
            tailor_loop_metadata(self.context(), raw_array(hints), hints.len())
        })
    }

    /// Metadata as an argument for an intrinsic.
    pub fn metadata_argument(self, metadata: Metadata<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMMetadataAsValue(self.context(), metadata.0) })
    }

    pub fn flag(self, name: &str) -> Option<Metadata<'m>> {
        Metadata::nullable(unsafe { LLVMGetModuleFlag(self.0, name.as_ptr().cast(), name.len()) })
    }

    pub fn has_named_metadata(self, name: &str) -> bool {
        unsafe { !LLVMGetNamedMetadata(self.0, name.as_ptr().cast(), name.len()).is_null() }
    }

    /// Adds or removes named metadata that holds nothing.
    pub fn set_named_metadata(self, name: &str, present: bool) {
        unsafe { tailor_set_named_metadata(self.0, Str::new(name), present) }
    }
}

impl<'m> Value<'m> {
    fn metadata_owner(self) -> LLVMValueRef {
        let is_object = unsafe { !LLVMIsAGlobalObject(self.0).is_null() };
        assert!(is_object || self.as_inst().is_some(), "this value takes no metadata");
        self.0
    }

    /// The node attached to an instruction, function or variable.
    pub fn metadata(self, kind: &str) -> Option<Metadata<'m>> {
        Metadata::nullable(unsafe { tailor_get_metadata(self.metadata_owner(), Str::new(kind)) })
    }

    /// Attaches a node, or detaches every node of that kind.
    pub fn set_metadata(self, kind: &str, node: Option<Metadata<'m>>) {
        let node = node.map_or(std::ptr::null_mut(), |node| node.0);
        unsafe { tailor_set_metadata(self.metadata_owner(), Str::new(kind), node) }
    }
}

impl Inst<'_> {
    /// Gives this instruction all the metadata of another.
    pub fn copy_attachments(self, from: Self) {
        unsafe { tailor_copy_attachments(self.0, from.0) }
    }
}
