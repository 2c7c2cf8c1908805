//! Which types the x86-64 psABI passes as one wide vector, where there are registers for it.

/// As much of a type as decides how it is passed.
#[derive(Clone, Debug)]
pub struct Layout {
    pub bits: u64,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub enum Shape {
    /// A floating-point type other than `__float128`, real or complex.
    Float,
    Quad,
    Vector {
        lane_bits: u64,
    },
    Array {
        element: Box<Layout>,
        length: u64,
    },
    /// Its bases and named fields.
    Record {
        parts: Vec<Layout>,
        is_union: bool,
        fits_registers: bool,
    },
    Other,
}

impl Layout {
    /// Whether clang, given the registers, passes this as one vector of its whole size.
    pub fn is_one_vector(&self) -> bool {
        let fills = |part: &Self| part.bits == self.bits && part.is_one_vector();
        match &self.shape {
            Shape::Quad => true,
            Shape::Vector { lane_bits } => *lane_bits <= 64,
            Shape::Array { element, .. } => fills(element),
            Shape::Record { parts, is_union, fits_registers: true } => {
                parts.iter().any(fills)
                    && if *is_union { parts.iter().all(Self::may_share) } else { parts.len() == 1 }
            }
            _ => false,
        }
    }

    /// Whether this member of a union leaves the union in a vector register.
    /// Unlike GCC, clang overlooks long arrays.
    fn may_share(&self) -> bool {
        match self.shape {
            _ if self.bits <= 64 => self.has_only_floats(),
            Shape::Array { length: 2.., .. } if self.bits > 128 => true,
            _ => self.is_one_vector(),
        }
    }

    fn has_only_floats(&self) -> bool {
        match &self.shape {
            Shape::Float | Shape::Quad => true,
            Shape::Vector { .. } => self.bits == 64,
            Shape::Array { element, .. } => element.has_only_floats(),
            Shape::Record { parts, .. } => parts.iter().all(Self::has_only_floats),
            Shape::Other => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_is_a_vector_if_one_fills_it_and_no_member_is_an_integer() {
        let of = |bits, shape| Layout { bits, shape };
        let vector = |bits| of(bits, Shape::Vector { lane_bits: 32 });
        let ints = |length| {
            of(32 * length, Shape::Array { element: Box::new(of(32, Shape::Other)), length })
        };
        for (is_union, parts, expected) in [
            (false, vec![vector(256)], true),
            (false, vec![vector(128), vector(128)], false),
            (false, vec![ints(8)], false),
            (true, vec![vector(256), of(64, Shape::Float), vector(128)], true),
            (true, vec![vector(256), ints(8)], true),
            (true, vec![vector(256), ints(4)], false),
            (true, vec![vector(256), of(32, Shape::Other)], false),
        ] {
            let record = of(256, Shape::Record { parts, is_union, fits_registers: true });
            assert_eq!(record.is_one_vector(), expected, "{record:?}");
        }
    }
}
