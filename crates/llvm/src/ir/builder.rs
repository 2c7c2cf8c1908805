//! Making instructions.

use std::marker::PhantomData;

use llvm_sys::LLVMInlineAsmDialect;
use llvm_sys::core::*;
use llvm_sys::debuginfo::{
    LLVMDIBuilderCreateDebugLocation, LLVMGetSubprogram, LLVMInstructionGetDebugLoc,
};
use llvm_sys::prelude::*;

use super::{Block, Function, Inst, IntPredicate, Opcode, RealPredicate, Type, Value};
use crate::ffi::{UNNAMED, count, raw_array};

unsafe extern "C" {
    fn tailor_build_broadcast(
        builder: LLVMBuilderRef,
        lanes: u32,
        scalar: LLVMValueRef,
    ) -> LLVMValueRef;
}

/// Every predicate, at the index of its number in LLVM.
const PREDICATES: [RealPredicate; 16] = {
    use RealPredicate::*;
    [
        LLVMRealPredicateFalse,
        LLVMRealOEQ,
        LLVMRealOGT,
        LLVMRealOGE,
        LLVMRealOLT,
        LLVMRealOLE,
        LLVMRealONE,
        LLVMRealORD,
        LLVMRealUNO,
        LLVMRealUEQ,
        LLVMRealUGT,
        LLVMRealUGE,
        LLVMRealULT,
        LLVMRealULE,
        LLVMRealUNE,
        LLVMRealPredicateTrue,
    ]
};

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
        unsafe {
            let function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(self.0));
            let (scope, mut location) =
                (LLVMGetSubprogram(function), LLVMInstructionGetDebugLoc(inst.0));
            // A call must have one, if only line 0.
            if location.is_null() && !scope.is_null() {
                let context = LLVMGetValueContext(function);
                location =
                    LLVMDIBuilderCreateDebugLocation(context, 0, 0, scope, std::ptr::null_mut());
            }
            LLVMSetCurrentDebugLocation2(self.0, location);
        }
        self
    }

    pub fn unlocated(self) -> Self {
        unsafe { LLVMSetCurrentDebugLocation2(self.0, std::ptr::null_mut()) };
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
        let room = Inst::new(unsafe { LLVMBuildAlloca(self.0, ty.0, UNNAMED) });
        // AArch64's back end can align such a vector no further, whatever its size.
        if ty.is_scalable() {
            room.set_alignment(16);
        }
        room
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

    pub fn get_field(&self, structure: Value<'m>, index: usize) -> Value<'m> {
        Value::new(unsafe { LLVMBuildExtractValue(self.0, structure.0, count(index), UNNAMED) })
    }

    pub fn set_field(&self, structure: Value<'m>, index: usize, field: Value<'m>) -> Value<'m> {
        let index = count(index);
        Value::new(unsafe { LLVMBuildInsertValue(self.0, structure.0, field.0, index, UNNAMED) })
    }

    pub fn freeze(&self, value: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildFreeze(self.0, value.0, UNNAMED) })
    }

    pub fn negate(&self, value: Value<'m>) -> Value<'m> {
        Value::new(unsafe { LLVMBuildFNeg(self.0, value.0, UNNAMED) })
    }

    /// An `fcmp` with the predicate of this number.
    pub fn compare_floats(&self, predicate: u8, left: Value<'m>, right: Value<'m>) -> Value<'m> {
        Value::new(unsafe {
            LLVMBuildFCmp(self.0, PREDICATES[usize::from(predicate)], left.0, right.0, UNNAMED)
        })
    }

    /// Inserts the instruction that `make` builds from `operands`, without folding it if they are constants.
    pub fn unfolded(
        &self,
        operands: &[Value<'m>],
        make: impl FnOnce(&[Value<'m>]) -> Value<'m>,
    ) -> Inst<'m> {
        let opaque = Inst::new(self.freeze(operands[0]).0);
        let inst = make(&[&[opaque.into()], &operands[1..]].concat())
            .as_inst()
            .expect("only constants fold");
        opaque.replace_with(operands[0]);
        inst
    }

    fn lane_index(vector: Value<'m>, index: u32) -> Value<'m> {
        Type::new(unsafe { LLVMInt32TypeInContext(LLVMGetTypeContext(vector.ty().0)) })
            .constant(index.into())
    }

    pub fn get_lane(&self, vector: Value<'m>, index: u32) -> Value<'m> {
        Value::new(unsafe {
            LLVMBuildExtractElement(self.0, vector.0, Self::lane_index(vector, index).0, UNNAMED)
        })
    }

    pub fn set_lane(&self, vector: Value<'m>, index: u32, lane: Value<'m>) -> Value<'m> {
        let index = Self::lane_index(vector, index);
        Value::new(unsafe { LLVMBuildInsertElement(self.0, vector.0, lane.0, index.0, UNNAMED) })
    }

    /// Picks lanes from the concatenation of two vectors. `None` picks poison.
    pub fn pick_lanes(
        &self,
        first: Value<'m>,
        second: Value<'m>,
        lanes: impl Iterator<Item = Option<u32>>,
    ) -> Value<'m> {
        let poison = Self::lane_index(first, 0).ty().poison();
        let mask: Vec<_> =
            lanes.map(|lane| lane.map_or(poison, |lane| Self::lane_index(first, lane))).collect();
        Value::new(unsafe {
            LLVMBuildShuffleVector(
                self.0,
                first.0,
                second.0,
                Value::constant_vector(&mask).0,
                UNNAMED,
            )
        })
    }

    /// Runs inline assembly. Unless it is `volatile`, its result depends on its arguments alone.
    pub fn assemble(
        &self,
        text: &str,
        constraints: &str,
        result: Type<'m>,
        arguments: &[Value<'m>],
        volatile: bool,
    ) -> Inst<'m> {
        let signature =
            result.function(&arguments.iter().map(|argument| argument.ty()).collect::<Vec<_>>());
        let (code, rules) = (text.as_ptr().cast(), constraints.as_ptr().cast());
        let dialect = LLVMInlineAsmDialect::LLVMInlineAsmDialectATT;
        let asm = unsafe {
            LLVMGetInlineAsm(
                signature.0,
                code,
                text.len(),
                rules,
                constraints.len(),
                volatile.into(),
                0,
                dialect,
                0,
            )
        };
        let call = self.call_value(signature, Value::new(asm), arguments);
        call.attributes().add("nounwind");
        if !volatile {
            call.attributes().set_int("memory", 0);
        }
        call
    }

    /// Sends a value through the memory at `slot`, at exactly this point of the program.
    pub fn through_volatile(&self, value: Value<'m>, slot: Value<'m>) -> Value<'m> {
        let accesses = [self.store(value, slot), self.load(value.ty(), slot)];
        accesses.iter().for_each(|access| unsafe { LLVMSetVolatile(access.0, 1) });
        if let Some(bytes) = slot.as_inst().and_then(Inst::room_alignment) {
            accesses.iter().for_each(|access| access.set_alignment(bytes));
        }
        accesses[1].into()
    }

    /// A vector with a scalar in every lane.
    pub fn broadcast(&self, scalar: Value<'m>, lanes: u32) -> Value<'m> {
        Value::new(unsafe { tailor_build_broadcast(self.0, lanes, scalar.0) })
    }

    /// Copies a value of a type, padding included, between addresses of any alignment.
    pub fn copy_memory(&self, to: Value<'m>, from: Value<'m>, ty: Type<'m>) {
        unsafe { LLVMBuildMemCpy(self.0, to.0, 1, from.0, 1, LLVMSizeOf(ty.0)) };
    }
}
