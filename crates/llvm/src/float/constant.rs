//! Floating-point types, and constants as their bits.

use llvm_sys::core::*;
use llvm_sys::prelude::*;

use crate::{Module, Type, TypeKind, Value, count, raw_array};

unsafe extern "C" {
    fn tailor_constant_bits(constant: LLVMValueRef, words: &mut [u64; 2]) -> bool;
    fn tailor_constant_of_bits(ty: LLVMTypeRef, words: &[u64; 2]) -> LLVMValueRef;
    fn tailor_splat_value(vector: LLVMValueRef) -> LLVMValueRef;
}

impl<'m> Module<'m> {
    pub fn float(self) -> Type<'m> {
        Type::new(unsafe { LLVMFloatTypeInContext(self.context()) })
    }

    pub fn double(self) -> Type<'m> {
        Type::new(unsafe { LLVMDoubleTypeInContext(self.context()) })
    }

    pub fn quad(self) -> Type<'m> {
        Type::new(unsafe { LLVMFP128TypeInContext(self.context()) })
    }
}

impl<'m> Type<'m> {
    pub fn is_scalable(self) -> bool {
        self.kind() == TypeKind::LLVMScalableVectorTypeKind
    }

    /// The number of lanes of a vector whose length is known.
    pub fn fixed_lanes(self) -> Option<u32> {
        self.lanes().filter(|_| self.kind() == TypeKind::LLVMVectorTypeKind)
    }

    /// The type of this shape whose lanes are `scalar`s.
    pub fn with_scalar(self, scalar: Self) -> Self {
        match (self.fixed_lanes(), self.lanes()) {
            (Some(lanes), _) => scalar.vector(lanes),
            (None, Some(lanes)) => Self::new(unsafe { LLVMScalableVectorType(scalar.0, lanes) }),
            (None, None) => scalar,
        }
    }

    /// The integer or floating-point constant with these bits in every lane.
    pub fn of_bits(self, bits: u128) -> Value<'m> {
        assert!(
            self.scalar().is_float() || self.scalar().int_bits().is_some(),
            "{self} has no bits"
        );
        #[allow(clippy::cast_possible_truncation, reason = "these are the two halves")]
        let words = [bits as u64, (bits >> 64) as u64];
        Value::new(unsafe { tailor_constant_of_bits(self.0, &words) })
    }
}

impl Value<'_> {
    /// The bits of an integer or floating-point constant, or of each lane of a vector whose lanes are all alike.
    pub fn as_bits(self) -> Option<u128> {
        let is_vector = self.is_constant() && self.ty().is_vector();
        let scalar =
            if is_vector { Self::nullable(unsafe { tailor_splat_value(self.0) })? } else { self };
        let mut words = [0; 2];
        unsafe { tailor_constant_bits(scalar.0, &mut words) }
            .then(|| u128::from(words[1]) << 64 | u128::from(words[0]))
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
