//! The floating-point operations, and the properties of each.

use std::fmt;

use super::elementary::Elementary;

/// A binary floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Float,
    Double,
    X87,
    Quad,
    DoubleDouble,
}

impl Format {
    /// The name of LLVM's type.
    pub fn name(self) -> &'static str {
        match self {
            Self::Half => "half",
            Self::BFloat => "bfloat",
            Self::Float => "float",
            Self::Double => "double",
            Self::X87 => "x86_fp80",
            Self::Quad => "fp128",
            Self::DoubleDouble => "ppc_fp128",
        }
    }

    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }

    /// The bits of the significand, the leading one included.
    pub fn precision(self) -> u32 {
        match self {
            Self::Half => 11,
            Self::BFloat => 8,
            Self::Float => 24,
            Self::Double => 53,
            Self::X87 => 64,
            Self::Quad => 113,
            Self::DoubleDouble => 106,
        }
    }
}

/// The condition of an `fcmp`, in LLVM's encoding: one bit each for equal, greater, less and unordered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Predicate(pub u8);

impl Predicate {
    const NAMES: [&str; 16] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge",
        "ult", "ule", "une", "true",
    ];
    pub const EQUAL: Self = Self(1);
    pub const LESS: Self = Self(4);
    pub const UNORDERED: Self = Self(8);

    pub fn name(self) -> &'static str {
        Self::NAMES[usize::from(self.0 & 15)]
    }

    pub fn from_name(name: &str) -> Option<Self> {
        (0..16).map(Self).find(|predicate| predicate.name() == name)
    }

    /// The condition with the operands exchanged.
    pub fn swapped(self) -> Self {
        Self(self.0 & 9 | (self.0 & 2) << 1 | (self.0 & 4) >> 1)
    }

    /// Whether it tells less from greater, or equal from both. Equality alone never signals.
    pub fn orders(self) -> bool {
        !matches!(self.0, 0 | 1 | 7 | 8 | 14 | 15)
    }

    /// The result for operands that compare as `ordering`, where `None` is unordered.
    pub fn holds(self, ordering: Option<std::cmp::Ordering>) -> bool {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let bit = match ordering {
            Some(Equal) => 1,
            Some(Greater) => 2,
            Some(Less) => 4,
            None => 8,
        };
        self.0 & bit != 0
    }
}

/// The types that complete the name of an operation's intrinsic.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overloads {
    Result,
    ResultAndFirst,
    ResultAndSecond,
}

macro_rules! operations {
    ($($variant:ident $name:literal $kind:ident $rounds:ident $overloads:ident,)*) => {
        /// An operation that can read the floating-point environment or raise an exception.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($variant,)*
            /// A signaling comparison raises invalid for a quiet NaN too.
            Compare { predicate: Predicate, signaling: bool },
            /// `llvm.is.fpclass` with this mask. It raises nothing, but LLVM would turn it into a comparison that does.
            Class(u16),
            /// A correctly rounded function. LLVM has no plain form of it.
            Correct(Elementary),
            /// Any other intrinsic, by its full name. Only its environment is known.
            Other(String),
        }

        impl Op {
            fn row(&self) -> Option<(&'static str, Kind, Rounds, Overloads)> {
                match self {
                    $(Self::$variant => Some(($name, Kind::$kind, Rounds::$rounds, Overloads::$overloads)),)*
                    Self::Compare { .. } | Self::Class(_) | Self::Correct(_) | Self::Other(_) => None,
                }
            }

            fn from_row_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

#[derive(PartialEq)]
enum Kind {
    Instruction,
    Intrinsic,
}

/// How the rounding mode reaches an operation.
#[derive(PartialEq)]
enum Rounds {
    Yes,
    No,
    /// The result is exact, yet LLVM's constrained intrinsic takes a mode.
    Formally,
}

operations! {
    Add "fadd" Instruction Yes Result,
    Sub "fsub" Instruction Yes Result,
    Mul "fmul" Instruction Yes Result,
    Div "fdiv" Instruction Yes Result,
    Rem "frem" Instruction Formally Result,
    Narrow "fptrunc" Instruction Yes ResultAndFirst,
    Extend "fpext" Instruction No ResultAndFirst,
    FromSigned "sitofp" Instruction Yes ResultAndFirst,
    FromUnsigned "uitofp" Instruction Yes ResultAndFirst,
    ToSigned "fptosi" Instruction No ResultAndFirst,
    ToUnsigned "fptoui" Instruction No ResultAndFirst,
    Sqrt "sqrt" Intrinsic Yes Result,
    Fma "fma" Intrinsic Yes Result,
    MulAdd "fmuladd" Intrinsic Yes Result,
    Rint "rint" Intrinsic Yes Result,
    NearbyInt "nearbyint" Intrinsic Yes Result,
    LRint "lrint" Intrinsic Yes ResultAndFirst,
    LLRint "llrint" Intrinsic Yes ResultAndFirst,
    Floor "floor" Intrinsic No Result,
    Ceil "ceil" Intrinsic No Result,
    Trunc "trunc" Intrinsic No Result,
    Round "round" Intrinsic No Result,
    RoundEven "roundeven" Intrinsic No Result,
    LRound "lround" Intrinsic No ResultAndFirst,
    LLRound "llround" Intrinsic No ResultAndFirst,
    MinNum "minnum" Intrinsic No Result,
    MaxNum "maxnum" Intrinsic No Result,
    Minimum "minimum" Intrinsic No Result,
    Maximum "maximum" Intrinsic No Result,
    Canonicalize "canonicalize" Intrinsic No Result,
    Ldexp "ldexp" Intrinsic Yes ResultAndSecond,
    Powi "powi" Intrinsic Yes ResultAndSecond,
    Pow "pow" Intrinsic Yes Result,
    Exp "exp" Intrinsic Yes Result,
    Exp2 "exp2" Intrinsic Yes Result,
    Log "log" Intrinsic Yes Result,
    Log2 "log2" Intrinsic Yes Result,
    Log10 "log10" Intrinsic Yes Result,
    Sin "sin" Intrinsic Yes Result,
    Cos "cos" Intrinsic Yes Result,
    Tan "tan" Intrinsic Yes Result,
    Asin "asin" Intrinsic Yes Result,
    Acos "acos" Intrinsic Yes Result,
    Atan "atan" Intrinsic Yes Result,
    Atan2 "atan2" Intrinsic Yes Result,
    Sinh "sinh" Intrinsic Yes Result,
    Cosh "cosh" Intrinsic Yes Result,
    Tanh "tanh" Intrinsic Yes Result,
}

/// Generic intrinsics that compute with floating-point values and have no row above.
const OTHER_GENERIC: [&str; 17] = [
    "exp10",
    "sincos",
    "sincospi",
    "modf",
    "frexp",
    "minimumnum",
    "maximumnum",
    "fptosi.sat",
    "fptoui.sat",
    "vector.reduce.fadd",
    "vector.reduce.fmul",
    "vector.reduce.fmin",
    "vector.reduce.fmax",
    "vector.reduce.fminimum",
    "vector.reduce.fmaximum",
    "convert.to.fp16",
    "convert.from.fp16",
];

impl Op {
    /// The operation of an instruction other than `fcmp` and `call`.
    pub fn from_opcode(opcode: &str) -> Option<Self> {
        Self::from_row_name(opcode).filter(Self::is_instruction)
    }

    /// The operation of the intrinsic with this full name. Any target's own intrinsic may be one.
    pub fn from_intrinsic(name: &str) -> Option<Self> {
        let rest = name.strip_prefix("llvm.")?;
        let (first, _) = rest.split_once('.').unwrap_or((rest, ""));
        let names = |stem: &&str| {
            rest.strip_prefix(stem).is_some_and(|types| types.is_empty() || types.starts_with('.'))
        };
        if OTHER_GENERIC.iter().any(names) || matches!(first, "x86" | "aarch64" | "riscv") {
            return Some(Self::Other(name.to_owned()));
        }
        Self::from_row_name(first).filter(|op| !op.is_instruction())
    }

    /// The inverse of `Display`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.split_once('.') {
            Some(("llvm", _)) => Some(Self::Other(name.to_owned())),
            Some(("correct", name)) => Elementary::named(name).map(Self::Correct),
            Some(("class", mask)) => mask.parse().ok().map(Self::Class),
            Some((kind, predicate)) => Some(Self::Compare {
                predicate: Predicate::from_name(predicate)?,
                signaling: kind == "fcmps",
            }),
            None => Self::from_row_name(name),
        }
    }

    /// Whether LLVM has an opcode for it, and not an intrinsic.
    pub fn is_instruction(&self) -> bool {
        matches!(self, Self::Compare { .. })
            || self.row().is_some_and(|row| row.1 == Kind::Instruction)
    }

    /// Whether the rounding mode can change the result, for some types.
    pub fn rounds(&self) -> bool {
        matches!(self, Self::Correct(_) | Self::Other(_))
            || self.row().is_some_and(|row| row.2 == Rounds::Yes)
    }

    /// Whether its constrained intrinsic has a rounding operand.
    pub fn takes_rounding_operand(&self) -> bool {
        self.row().is_some_and(|row| row.2 != Rounds::No)
    }

    pub fn overloads(&self) -> Overloads {
        self.row().map_or(Overloads::Result, |row| row.3)
    }

    /// Whether it is a function that only the C library computes.
    pub fn is_transcendental(&self) -> bool {
        use Op::*;
        matches!(
            self,
            Correct(_)
                | Powi
                | Pow
                | Exp
                | Exp2
                | Log
                | Log2
                | Log10
                | Sin
                | Cos
                | Tan
                | Asin
                | Acos
                | Atan
                | Atan2
                | Sinh
                | Cosh
                | Tanh
        )
    }

    /// The operands to negate so that the exact result is negated, if there are such.
    /// This is what lets one directed mode serve both directions.
    pub fn odd_operands(&self) -> Option<&'static [usize]> {
        match self {
            Self::Add | Self::Sub => Some(&[0, 1]),
            Self::Mul | Self::Div | Self::Narrow | Self::Rint | Self::NearbyInt => Some(&[0]),
            Self::Fma => Some(&[0, 2]),
            _ => None,
        }
    }

    /// The operation that rounds to an integer in `mode` and raises no inexact.
    pub fn round_to_integer(mode: super::Rounding) -> Self {
        use super::Rounding::*;
        match mode {
            ToNearest => Self::RoundEven,
            Downward => Self::Floor,
            Upward => Self::Ceil,
            TowardZero => Self::Trunc,
            ToNearestAway => Self::Round,
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Compare { predicate, signaling } => {
                write!(f, "{}.{}", if *signaling { "fcmps" } else { "fcmp" }, predicate.name())
            }
            Self::Class(mask) => write!(f, "class.{mask}"),
            Self::Correct(function) => write!(f, "correct.{}", function.name),
            Self::Other(name) => f.write_str(name),
            _ => f.write_str(self.row().map_or("", |row| row.0)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intrinsics_are_found_by_their_whole_stem() {
        assert_eq!(Op::from_intrinsic("llvm.sqrt.v4f32"), Some(Op::Sqrt));
        assert_eq!(
            Op::from_intrinsic("llvm.fptosi.sat.i32.f32"),
            Some(Op::Other("llvm.fptosi.sat.i32.f32".into()))
        );
        for name in [
            "llvm.fabs.f32",
            "llvm.fadd.f32",
            "llvm.sqrtish",
            "llvm.vector.reduce.add.v2i8",
            "sqrt",
        ] {
            assert_eq!(Op::from_intrinsic(name), None, "{name}");
        }
    }

    #[test]
    fn names_read_back() {
        let compare = Op::Compare { predicate: Predicate(4), signaling: true };
        for op in [Op::Add, Op::Tanh, compare, Op::Other("llvm.x86.sse.rcp.ps".into())] {
            assert_eq!(Op::from_name(&op.to_string()), Some(op));
        }
    }
}
