//! Making and reading floating-point and vector instructions.

use llvm_sys::LLVMInlineAsmDialect;
use llvm_sys::core::*;

use crate::{Builder, Inst, Opcode, RealPredicate, Type, UNNAMED, Value};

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

impl<'m> Builder<'m> {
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
        let opaque = Inst::new(unsafe { LLVMBuildFreeze(self.0, operands[0].0, UNNAMED) });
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
        accesses[1].into()
    }
}

impl Inst<'_> {
    /// The lanes that a `shufflevector` of fixed vectors picks, if none is poison.
    pub fn picked_lanes(self) -> Option<Vec<u32>> {
        let lanes =
            self.ty().fixed_lanes().filter(|_| self.opcode() == Opcode::LLVMShuffleVector)?;
        (0..lanes)
            .map(|lane| u32::try_from(unsafe { LLVMGetMaskValue(self.0, lane) }).ok())
            .collect()
    }

    /// The number of an `fcmp`'s predicate.
    pub fn float_predicate(self) -> Option<u8> {
        (self.opcode() == Opcode::LLVMFCmp).then(|| unsafe { LLVMGetFCmpPredicate(self.0) } as u8)
    }

    /// Whether this is a `uitofp` whose operand is known to be the same read as signed.
    pub fn converts_non_negative(self) -> bool {
        self.opcode() == Opcode::LLVMUIToFP && unsafe { LLVMGetNNeg(self.0) != 0 }
    }

    /// The fast-math flags, if this instruction can have any.
    pub fn fast_math_bits(self) -> Option<u32> {
        unsafe { (LLVMCanValueUseFastMathFlags(self.0) != 0).then(|| LLVMGetFastMathFlags(self.0)) }
    }

    /// Replaces the fast-math flags, if this instruction can have any.
    pub fn set_fast_math_bits(self, bits: u32) {
        unsafe extern "C" {
            fn tailor_replace_fast_math(inst: llvm_sys::prelude::LLVMValueRef, bits: u32);
        }
        if self.fast_math_bits().is_some() {
            unsafe { tailor_replace_fast_math(self.0, bits) }
        }
    }
}
