//! The functions that `-fcorrect-libm` rounds correctly.

use super::Format;

bitflags::bitflags! {
    /// The ways in which a function sets `errno`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Failures: u8 {
        /// `EDOM`: the result is a NaN, and no operand is.
        const DOMAIN = 1;
        /// `ERANGE`: finite operands are at a pole, or give a result that is too large.
        const HUGE = 2;
        /// `ERANGE`: the result is zero, though the operands are finite and the first is not zero.
        const TINY = 4;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elementary {
    /// The name of the C function for `double`.
    pub name: &'static str,
    pub operands: usize,
    pub failures: Failures,
    has_routines: bool,
}

macro_rules! functions {
    ($($name:literal $operands:literal $has_routines:literal $($failure:ident)*,)*) => {
        &[$(Elementary {
            name: $name,
            operands: $operands,
            failures: Failures::empty()$(.union(Failures::$failure))*,
            has_routines: $has_routines,
        },)*]
    };
}

impl Elementary {
    pub const ALL: &[Self] = functions! {
        "exp" 1 true HUGE TINY,
        "exp2" 1 true HUGE TINY,
        "exp10" 1 false HUGE TINY,
        "expm1" 1 false HUGE,
        "log" 1 true DOMAIN HUGE,
        "log2" 1 true DOMAIN HUGE,
        "log10" 1 false DOMAIN HUGE,
        "log1p" 1 false DOMAIN HUGE,
        "sin" 1 true DOMAIN,
        "cos" 1 true DOMAIN,
        "tan" 1 false DOMAIN,
        "asin" 1 false DOMAIN,
        "acos" 1 false DOMAIN,
        "atan" 1 false,
        "atan2" 2 false TINY,
        "sinh" 1 false HUGE,
        "cosh" 1 false HUGE,
        "tanh" 1 true,
        "asinh" 1 false,
        "acosh" 1 false DOMAIN,
        "atanh" 1 false DOMAIN HUGE,
        "pow" 2 true DOMAIN HUGE TINY,
        "cbrt" 1 false,
        "hypot" 2 false HUGE,
        "erf" 1 false,
        "erfc" 1 false TINY,
    };

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|function| function.name == name)
    }

    /// The name of the C function for `float` or `double`.
    pub fn symbol(self, format: Format) -> String {
        format!("{}{}", self.name, if format == Format::Float { "f" } else { "" })
    }

    /// The widths of its vector routines, narrowest first.
    pub fn lanes(self, format: Format) -> Vec<u32> {
        let widths = [128, 256, 512].into_iter().filter(|_| self.has_routines);
        widths.map(|bits| bits / format.bits()).collect()
    }
}

/// The C function that computes a sine and a cosine at once.
pub const SINCOS: &str = "sincos";

/// The endings of the C library's names, by the type that they take.
pub const SUFFIXES: [(&str, Format); 5] = [
    ("", Format::Double),
    ("f", Format::Float),
    ("f32", Format::Float),
    ("f64", Format::Double),
    ("f32x", Format::Double),
];

/// What a symbol of the C library computes: the name of one of the functions, or `SINCOS`.
pub fn read_symbol(symbol: &str) -> Option<(&str, Format)> {
    let stems =
        SUFFIXES.iter().filter_map(|&(end, format)| Some((symbol.strip_suffix(end)?, format)));
    stems.into_iter().find(|&(stem, _)| stem == SINCOS || Elementary::named(stem).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_names_a_function_and_a_type() {
        assert_eq!(read_symbol("erf"), Some(("erf", Format::Double)));
        assert_eq!(read_symbol("erff"), Some(("erf", Format::Float)));
        assert_eq!(read_symbol("sincosf32x"), Some((SINCOS, Format::Double)));
        assert_eq!(["expl", "expf128", "er", "sqrt"].map(read_symbol), [None; 4]);
    }
}
