//! What is known of a function's values, and of the memory that they point to.

use std::collections::HashMap;

use llvm_sys::prelude::*;

use super::Analysis;
use crate::ir::{Inst, Opcode, Type, Value};
use crate::pass::RawHost;

unsafe extern "C" {
    fn tailor_describe_parameter(
        host: *mut RawHost,
        parameter: LLVMValueRef,
        value: LLVMValueRef,
        place: LLVMValueRef,
    );
    fn tailor_describe_copy(
        host: *mut RawHost,
        copy: LLVMValueRef,
        original: LLVMValueRef,
        place: LLVMValueRef,
    );
    fn tailor_accessed_object(access: LLVMValueRef) -> LLVMValueRef;
    fn tailor_may_touch(host: *mut RawHost, inst: LLVMValueRef, object: LLVMValueRef) -> bool;
}

/// For each pointer that is stored through and accessed in several sizes, an access and the most bytes.
pub fn mixed_accesses<'m>(insts: impl Iterator<Item = Inst<'m>>) -> Vec<(Inst<'m>, u64)> {
    let mut by_pointer: HashMap<Value, Vec<(Inst, Type)>> = HashMap::new();
    for inst in insts {
        let (pointer, ty) = match inst.opcode() {
            Opcode::LLVMLoad => (inst.operand(0), inst.ty()),
            Opcode::LLVMStore => (inst.operand(1), inst.operand(0).ty()),
            _ => continue,
        };
        by_pointer.entry(pointer).or_default().push((inst, ty));
    }
    let widest = |all: Vec<(Inst<'m>, Type<'m>)>| {
        let (store, _) = all.iter().find(|(inst, _)| inst.opcode() == Opcode::LLVMStore)?;
        let sizes = || all.iter().filter_map(|&(_, ty)| store.function().module().bits_of(ty));
        let most = sizes().max()?;
        (sizes().min()? != most).then_some((*store, most.div_ceil(8)))
    };
    by_pointer.into_values().filter(|all| all.len() > 1).filter_map(widest).collect()
}

impl<'m> Inst<'m> {
    /// The variable, allocation or `noalias` parameter that a load or store stays within.
    pub fn accessed_object(self) -> Option<Value<'m>> {
        Value::nullable(unsafe { tailor_accessed_object(self.0) })
    }
}

impl<'m> Analysis<'m> {
    /// Gives another function's parameter the range, extent and alignment that `value` has at `place`.
    pub fn describe_parameter(&self, parameter: Value<'m>, value: Value<'m>, place: Inst<'m>) {
        assert_eq!(parameter.ty(), value.ty());
        unsafe { tailor_describe_parameter(self.host, parameter.0, value.0, place.0) }
    }

    /// Assumes of a copy, at the end of its block, the bounds that the branches up to `place` put on the original.
    pub fn describe_copy(&self, copy: Inst<'m>, original: Inst<'m>, place: Inst<'m>) {
        assert_eq!(copy.ty(), original.ty());
        unsafe { tailor_describe_copy(self.host, copy.0, original.0, place.0) }
    }

    /// Whether an instruction may read or write any part of an object.
    pub fn may_touch(&self, inst: Inst<'m>, object: Value<'m>) -> bool {
        unsafe { tailor_may_touch(self.host, inst.0, object.0) }
    }
}
