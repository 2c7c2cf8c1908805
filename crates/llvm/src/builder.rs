//! Making instructions.

use std::marker::PhantomData;

use llvm_sys::core::*;
use llvm_sys::debuginfo::LLVMInstructionGetDebugLoc;
use llvm_sys::prelude::*;

use crate::{Block, Function, Inst, IntPredicate, Opcode, Type, UNNAMED, Value, count, raw_array};

/// Inserts instructions at one place. Those that return a `Value` may fold to a constant.
pub struct Builder<'m>(pub(crate) LLVMBuilderRef, PhantomData<&'m ()>);

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        unsafe { LLVMDisposeBuilder(self.0) }
    }
}

impl<'m> Builder<'m> {
    pub fn at_end(block: Block<'m>) -> Self {
        let builder = unsafe { LLVMCreateBuilderInContext(block.function().module().context()) };
        unsafe { LLVMPositionBuilderAtEnd(builder, block.0) };
        Self(builder, PhantomData)
    }

    /// Inserts before `inst`, at its source location.
    pub fn before(inst: Inst<'m>) -> Self {
        let builder = Self::at_end(inst.block());
        unsafe { LLVMPositionBuilderBefore(builder.0, inst.0) };
        builder.located_at(inst)
    }

    /// Gives what is inserted the source location of `inst`.
    pub fn located_at(self, inst: Inst<'m>) -> Self {
        unsafe { LLVMSetCurrentDebugLocation2(self.0, LLVMInstructionGetDebugLoc(inst.0)) };
        self
    }

    /// Inserts a copy of an instruction.
    pub fn copy_of(&self, inst: Inst<'m>) -> Inst<'m> {
        let copy = Inst::new(unsafe { LLVMInstructionClone(inst.0) });
        unsafe { LLVMInsertIntoBuilder(self.0, copy.0) };
        copy
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildBinOp(self.0, opcode, left.0, right.0, UNNAMED) })
    }

    pub fn cast(&self, opcode: Opcode, value: Value<'m>, to: Type<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildCast(self.0, opcode, value.0, to.0, UNNAMED) })
    }

    pub fn compare(&self, predicate: IntPredicate, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildICmp(self.0, predicate, left.0, right.0, UNNAMED) })
    }

    pub fn select(&self, condition: Value<'m>, yes: Value<'m>, no: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildSelect(self.0, condition.0, yes.0, no.0, UNNAMED) })
    }

    pub fn phi(&self, ty: Type<'m>, incoming: &[(Value<'m>, Block<'m>)]) -> Inst<'m> {
        let phi = Inst::new(unsafe { LLVMBuildPhi(self.0, ty.0, UNNAMED) });
        incoming.iter().for_each(|&(value, block)| phi.add_incoming(value, block));
        phi
    }

    pub fn alloca(&self, ty: Type<'m>) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildAlloca(self.0, ty.0, UNNAMED) })
    }

    pub fn load(&self, ty: Type<'m>, address: Value<'m>) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildLoad2(self.0, ty.0, address.0, UNNAMED) })
    }

    pub fn store(&self, value: Value<'m>, address: Value<'m>) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildStore(self.0, value.0, address.0) })
    }

    /// The address of element `index` in an array of `element`s.
    pub fn element_address(
        &self,
        element: Type<'m>,
        base: Value<'m>,
        index: Value<'m>,
    ) -> Value<'m> {
        Value::new(unsafe {
            LLVMBuildInBoundsGEP2(self.0, element.0, base.0, raw_array(&[index]), 1, UNNAMED)
        })
    }

    /// Calls a function by its own calling convention.
    pub fn call(&self, callee: Function<'m>, arguments: &[Value<'m>]) -> Inst<'m> {
        let call = self.call_value(callee.signature(), callee.into(), arguments);
        call.set_calling_convention(callee.calling_convention());
        call
    }

    pub fn call_value(
        &self,
        signature: Type<'m>,
        callee: Value<'m>,
        arguments: &[Value<'m>],
    ) -> Inst<'m> {
        let size = count(arguments.len());
        Inst::new(unsafe {
            LLVMBuildCall2(self.0, signature.0, callee.0, raw_array(arguments), size, UNNAMED)
        })
    }

    /// `next` holds the blocks that continue after a return and after a throw.
    pub fn invoke(
        &self,
        signature: Type<'m>,
        callee: Value<'m>,
        arguments: &[Value<'m>],
        next: (Block<'m>, Block<'m>),
    ) -> Inst<'m> {
        let (list, size) = (raw_array(arguments), count(arguments.len()));
        Inst::new(unsafe {
            LLVMBuildInvoke2(self.0, signature.0, callee.0, list, size, next.0.0, next.1.0, UNNAMED)
        })
    }

    pub fn jump(&self, to: Block<'m>) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildBr(self.0, to.0) })
    }

    pub fn branch(&self, condition: Value<'m>, yes: Block<'m>, no: Block<'m>) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildCondBr(self.0, condition.0, yes.0, no.0) })
    }

    /// Returns a value, or nothing if there is none or it is void.
    pub fn ret(&self, value: Option<Value<'m>>) -> Inst<'m> {
        Inst::new(match value.filter(|value| !value.ty().is_void()) {
            Some(value) => unsafe { LLVMBuildRet(self.0, value.0) },
            None => unsafe { LLVMBuildRetVoid(self.0) },
        })
    }

    pub fn unreachable(&self) -> Inst<'m> {
        Inst::new(unsafe { LLVMBuildUnreachable(self.0) })
    }
}

impl<'m> Inst<'m> {
    pub fn add_incoming(self, value: Value<'m>, block: Block<'m>) {
        assert_eq!(self.opcode(), Opcode::LLVMPHI);
        unsafe { LLVMAddIncoming(self.0, raw_array(&[value]), raw_array(&[block]), 1) }
    }
}
