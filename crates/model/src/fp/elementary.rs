//! The functions that `-fcorrect-libm` rounds correctly.

use super::Format;

bitflags::bitflags! {
    /// The ways in which a function sets `errno`.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Failures: u8 {
        /// `EDOM`: the operand is out of bounds. With no bounds, the result is a NaN and no operand is.
        const DOMAIN = 1;
        /// `ERANGE`: the operand is at a bound.
        const POLE = 2;
        /// `ERANGE`: finite operands give a result that is too large.
        const HUGE = 4;
        /// `ERANGE`: the result is zero, though the operands are finite and the first is not zero.
        const TINY = 8;
    }
}

/// Where a function of one operand is defined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Bounds {
    None,
    /// From this number on.
    From(i8),
    /// From -1 to 1.
    Unit,
    Finite,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Elementary {
    /// The name of the C function for `double`.
    pub name: &'static str,
    pub operands: usize,
    pub bounds: Bounds,
    pub failures: Failures,
    has_routines: bool,
}

macro_rules! functions {
    ($($name:literal $operands:literal $has_routines:literal $bounds:ident $(($from:literal))? $($failure:ident)*,)*) => {
        &[$(Elementary {
            name: $name,
            operands: $operands,
            bounds: Bounds::$bounds$(($from))?,
            failures: Failures::empty()$(.union(Failures::$failure))*,
            has_routines: $has_routines,
        },)*]
    };
}

impl Elementary {
    pub const ALL: &[Self] = functions! {
        "exp" 1 true None HUGE TINY,
        "exp2" 1 true None HUGE TINY,
        "exp10" 1 false None HUGE TINY,
        "expm1" 1 false None HUGE,
        "log" 1 true From(0) DOMAIN POLE,
        "log2" 1 true From(0) DOMAIN POLE,
        "log10" 1 false From(0) DOMAIN POLE,
        "log1p" 1 false From(-1) DOMAIN POLE,
        "sin" 1 true Finite DOMAIN,
        "cos" 1 true Finite DOMAIN,
        "tan" 1 false Finite DOMAIN,
        "asin" 1 false Unit DOMAIN,
        "acos" 1 false Unit DOMAIN,
        "atan" 1 false None,
        "atan2" 2 false None TINY,
        "sinh" 1 false None HUGE,
        "cosh" 1 false None HUGE,
        "tanh" 1 true None,
        "asinh" 1 false None,
        "acosh" 1 false From(1) DOMAIN,
        "atanh" 1 false Unit DOMAIN POLE,
        "pow" 2 true None DOMAIN HUGE TINY,
        "cbrt" 1 false None,
        "hypot" 2 false None HUGE,
        "erf" 1 false None,
        "erfc" 1 false None TINY,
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
