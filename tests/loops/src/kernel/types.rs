//! The types of elements, which print as the prelude's names for them.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Signed(u32),
    Unsigned(u32),
    Float(u32),
    /// Only stored: arithmetic is done in `u8`.
    Bool,
}

use Type::{Bool, Float, Signed, Unsigned};

/// Each type, and how often it is chosen.
pub const TYPES: [(u32, Type); 14] = [
    (6, Signed(8)),
    (9, Unsigned(8)),
    (8, Signed(16)),
    (6, Unsigned(16)),
    (11, Signed(32)),
    (8, Unsigned(32)),
    (5, Signed(64)),
    (5, Unsigned(64)),
    (1, Signed(128)),
    (1, Unsigned(128)),
    (2, Float(16)),
    (22, Float(32)),
    (14, Float(64)),
    (2, Bool),
];

impl Type {
    pub fn bits(self) -> u32 {
        match self {
            Signed(bits) | Unsigned(bits) | Float(bits) => bits,
            Bool => 8,
        }
    }

    pub fn size(self) -> u32 {
        self.bits() / 8
    }

    pub fn is_float(self) -> bool {
        matches!(self, Float(_))
    }

    pub fn arithmetic(self) -> Self {
        if self == Bool { Unsigned(8) } else { self }
    }

    /// The integer type in which this one's arithmetic wraps, with no promotion to `int`.
    pub fn wrapping(self) -> Self {
        Unsigned(self.bits().max(32))
    }

    /// A call of the C library's function for this type, or for `float` if it has none.
    pub fn libm(self, name: &str, arguments: &str) -> String {
        let suffix = if self == Float(64) { "" } else { "f" };
        format!("({self})__builtin_{name}{suffix}({arguments})")
    }

    /// A value's bits, as a `u64`.
    pub fn checksum(self, value: &str) -> String {
        match self {
            Float(_) => format!("float_bits({value})"),
            _ if self.bits() > 64 => format!("wide_bits({value})"),
            _ => format!("(u64){value}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Signed(bits) => write!(out, "i{bits}"),
            Unsigned(bits) => write!(out, "u{bits}"),
            Float(bits) => write!(out, "f{bits}"),
            Bool => write!(out, "bool"),
        }
    }
}
