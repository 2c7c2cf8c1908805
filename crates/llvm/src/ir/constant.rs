//! Making and reading constants.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use super::{Global, Module, Type, Value};
use crate::ffi::{Str, count, raw_array};

unsafe extern "C" {
    fn tailor_constant_of_bits(ty: LLVMTypeRef, words: *const u64) -> LLVMValueRef;
    fn tailor_splat_value(vector: LLVMValueRef) -> LLVMValueRef;
    fn tailor_constant_bits(constant: LLVMValueRef, words: *mut u64) -> bool;
}

impl<'m> Type<'m> {
    /// A constant of this integer type.
    pub fn constant(self, value: u64) -> Value<'m> {
        assert!(self.int_bits().is_some(), "{self} is not an integer type");
        Value::new(unsafe { LLVMConstInt(self.0, value, 0) })
    }

    pub fn zero(self) -> Value<'m> {
        Value::new(unsafe { LLVMConstNull(self.0) })
    }

    pub fn poison(self) -> Value<'m> {
        Value::new(unsafe { LLVMGetPoison(self.0) })
    }

    /// The integer or floating-point constant with these bits in every lane.
    pub fn of_bits(self, bits: u128) -> Value<'m> {
        assert!(
            self.scalar().is_float() || self.scalar().int_bits().is_some(),
            "{self} has no bits"
        );
        #[allow(clippy::cast_possible_truncation, reason = "these are the two halves")]
        let words = [bits as u64, (bits >> 64) as u64];
        Value::new(unsafe { tailor_constant_of_bits(self.0, words.as_ptr()) })
    }
}

impl<'m> Module<'m> {
    /// A constant array of bytes.
    pub fn bytes(self, bytes: &[u8]) -> Value<'m> {
        Value::new(unsafe {
            LLVMConstStringInContext2(self.context(), bytes.as_ptr().cast(), bytes.len(), 1)
        })
    }

    /// A constant array of constants.
    pub fn array(self, element: Type<'m>, values: &[Value<'m>]) -> Value<'m> {
        assert!(values.iter().all(|value| value.is_constant() && value.ty() == element));
        Value::new(unsafe { LLVMConstArray2(element.0, raw_array(values), values.len() as u64) })
    }
}

impl Value<'_> {
    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsConstant(self.0) != 0 }
    }

    pub fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.0) != 0 }
    }

    pub fn is_block_address(self) -> bool {
        unsafe { !LLVMIsABlockAddress(self.0).is_null() }
    }

    /// The value of a scalar integer constant of up to 64 bits, zero-extended.
    pub fn as_u64(self) -> Option<u64> {
        let is_int = unsafe { !LLVMIsAConstantInt(self.0).is_null() };
        (is_int && self.ty().int_bits()? <= 64).then(|| unsafe { LLVMConstIntGetZExtValue(self.0) })
    }

    /// The bits of an integer or floating-point constant, or of each lane of a vector whose lanes are all alike.
    pub fn as_bits(self) -> Option<u128> {
        let is_vector = self.is_constant() && self.ty().is_vector();
        let scalar =
            if is_vector { Self::nullable(unsafe { tailor_splat_value(self.0) })? } else { self };
        let mut words = [0; 2];
        unsafe { tailor_constant_bits(scalar.0, words.as_mut_ptr()) }
            .then(|| u128::from(words[1]) << 64 | u128::from(words[0]))
    }

    /// The text of a constant C string, or of a variable that holds one.
    pub fn as_c_string(self) -> Option<String> {
        Some(String::from_utf8_lossy(&self.as_bytes()?).trim_end_matches('\0').to_owned())
    }

    /// The same as bytes, all of them.
    pub fn as_bytes(self) -> Option<Vec<u8>> {
        let data = self.as_global().map_or(Some(self), Global::initializer)?;
        if unsafe {
            LLVMIsAConstantDataArray(data.0).is_null() || LLVMIsConstantString(data.0) == 0
        } {
            return None;
        }
        Some(Str::returned_by(|size| unsafe { LLVMGetAsString(data.0, size) }).bytes().to_vec())
    }

    /// A lane of a constant vector. Any other constant is its own lane.
    pub fn constant_lane(self, index: u32) -> Option<Self> {
        match self.ty().is_vector() {
            _ if !self.is_constant() => None,
            true => Self::nullable(unsafe { LLVMGetAggregateElement(self.0, index) }),
            false => Some(self),
        }
    }

    pub fn constant_vector(lanes: &[Self]) -> Self {
        assert!(
            !lanes.is_empty()
                && lanes.iter().all(|lane| lane.is_constant() && lane.ty() == lanes[0].ty())
        );
        Self::new(unsafe { LLVMConstVector(raw_array(lanes), count(lanes.len())) })
    }
}
