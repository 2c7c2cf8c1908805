//! Types, as far as they decide how values are passed.

use std::ffi::c_void;

use tailor_model::function_options::vectors::{Layout, Shape};

use super::lists::Each;
use super::{File, Function};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Type(*mut c_void);

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
pub enum TypeKind {
    Float,
    Quad,
    Complex,
    Vector,
    Array,
    Struct,
    Union,
    Other,
}

#[repr(C)]
pub struct TypeFacts {
    pub kind: TypeKind,
    /// 0 for a type without a size.
    pub bits: u64,
    /// The bits of a vector's lane, or the length of an array.
    count: u64,
    fits_registers: bool,
}

unsafe extern "C" {
    fn tailor_type_facts(file: File, ty: Type) -> TypeFacts;
    fn tailor_type_parts(ty: Type, visit: Each<Type>);
    fn tailor_types_passed_by(function: Function, visit: Each<Type>);
}

impl Type {
    pub fn facts(self, file: File) -> TypeFacts {
        assert!(file.is_parsed());
        unsafe { tailor_type_facts(file, self) }
    }

    pub fn layout(self, file: File) -> Layout {
        let TypeFacts { kind, bits, count, fits_registers } = self.facts(file);
        let parts = Each::collect(|visit| unsafe { tailor_type_parts(self, visit) });
        let mut parts = parts.into_iter().map(|part| part.layout(file));
        let shape = match kind {
            TypeKind::Float | TypeKind::Complex => Shape::Float,
            TypeKind::Quad => Shape::Quad,
            TypeKind::Vector => Shape::Vector { lane_bits: count },
            TypeKind::Array => Shape::Array {
                element: parts.next().expect("an array has elements").into(),
                length: count,
            },
            TypeKind::Struct | TypeKind::Union => Shape::Record {
                parts: parts.collect(),
                is_union: kind == TypeKind::Union,
                fits_registers,
            },
            TypeKind::Other => Shape::Other,
        };
        Layout { bits, shape }
    }
}

impl Function {
    /// The types of the result and the parameters.
    pub fn passed_types(self) -> Vec<Type> {
        Each::collect(|visit| unsafe { tailor_types_passed_by(self, visit) })
    }
}
