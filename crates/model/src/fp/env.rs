//! The environment of one operation, and of a whole function.

use std::fmt;

/// An IEEE 754 rounding direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Rounding {
    ToNearest,
    Downward,
    Upward,
    TowardZero,
    ToNearestAway,
}

impl Rounding {
    pub const ALL: [Self; 5] =
        [Self::ToNearest, Self::Downward, Self::Upward, Self::TowardZero, Self::ToNearestAway];

    pub fn name(self) -> &'static str {
        match self {
            Self::ToNearest => "tonearest",
            Self::Downward => "downward",
            Self::Upward => "upward",
            Self::TowardZero => "towardzero",
            Self::ToNearestAway => "tonearestaway",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let name = if name == "upwardzero" { "towardzero" } else { name };
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }

    /// The number that C's `FLT_ROUNDS`, and LLVM after it, gives this mode.
    pub fn flt_rounds(self) -> u8 {
        match self {
            Self::TowardZero => 0,
            Self::ToNearest => 1,
            Self::Upward => 2,
            Self::Downward => 3,
            Self::ToNearestAway => 4,
        }
    }

    /// The mode that rounds `-x` to the negation of what this mode rounds `x` to.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Downward => Self::Upward,
            Self::Upward => Self::Downward,
            symmetric => symmetric,
        }
    }
}

/// Whether exceptions trap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ExceptMode {
    Masked,
    Unmasked,
}

impl ExceptMode {
    pub const ALL: [Self; 2] = [Self::Masked, Self::Unmasked];

    pub fn name(self) -> &'static str {
        match self {
            Self::Masked => "masked",
            Self::Unmasked => "unmasked",
        }
    }
}

/// What may become of a subnormal number. Flushing is only ever allowed, never required.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Denormal {
    Ieee,
    PreserveSign,
    PositiveZero,
}

impl Denormal {
    pub const ALL: [Self; 3] = [Self::Ieee, Self::PreserveSign, Self::PositiveZero];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ieee => "ieee",
            Self::PreserveSign => "preservesign",
            Self::PositiveZero => "positivezero",
        }
    }
}

/// The denormal modes for an operation's inputs, or for its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Denormals {
    /// The static mode; `None` follows the dynamic one.
    pub mode: Option<Denormal>,
    /// The dynamic mode, where it is known.
    pub dynamic: Option<Denormal>,
}

impl Denormals {
    pub const DEFAULT: Self = Self { mode: None, dynamic: Some(Denormal::Ieee) };
}

/// The environment of one operation: `fpenv(...)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Env {
    /// The static rounding mode; `None` follows the dynamic one.
    pub rounding: Option<Rounding>,
    /// The dynamic rounding mode, where it is known.
    pub dynamic_rounding: Option<Rounding>,
    /// The exception mode, where it is known.
    pub except: Option<ExceptMode>,
    pub strict_snan: bool,
    pub strict_except: bool,
    /// Inputs, then output.
    pub denormals: [Denormals; 2],
}

impl Env {
    /// The environment of an operation that has no annotation.
    pub const DEFAULT: Self = Self {
        rounding: None,
        dynamic_rounding: Some(Rounding::ToNearest),
        except: Some(ExceptMode::Masked),
        strict_snan: false,
        strict_except: false,
        denormals: [Denormals::DEFAULT; 2],
    };

    /// Nothing assumed and everything observable.
    pub const STRICT: Self = Self {
        dynamic_rounding: None,
        except: None,
        strict_snan: true,
        strict_except: true,
        ..Self::DEFAULT
    };

    /// The mode that the operation rounds in, if that is known when compiling.
    pub fn effective_rounding(&self) -> Option<Rounding> {
        self.rounding.or(self.dynamic_rounding)
    }

    /// A short word that differs for every environment, fit for a symbol's name.
    pub fn code(&self) -> String {
        fn digit<T: PartialEq>(all: &[T], value: Option<T>) -> usize {
            all.iter().position(|each| Some(each) == value.as_ref()).map_or(0, |index| index + 1)
        }
        let mut digits = vec![
            digit(&Rounding::ALL, self.rounding),
            digit(&Rounding::ALL, self.dynamic_rounding),
            digit(&ExceptMode::ALL, self.except),
            usize::from(self.strict_snan) + 2 * usize::from(self.strict_except),
        ];
        for side in self.denormals {
            digits.extend([digit(&Denormal::ALL, side.mode), digit(&Denormal::ALL, side.dynamic)]);
        }
        digits.iter().map(usize::to_string).collect()
    }
}

/// What a function promises about one dynamic mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fixed<T> {
    /// The mode may change while the function runs.
    No,
    /// The mode does not change, but could be anything.
    Unknown,
    Known(T),
}

impl<T: Copy + PartialEq> Fixed<T> {
    pub fn is_fixed(self) -> bool {
        self != Self::No
    }

    pub fn known(self) -> Option<T> {
        match self {
            Self::Known(mode) => Some(mode),
            _ => None,
        }
    }

    /// Whether an operation that claims `mode` can never run in this function.
    pub fn excludes(self, mode: Option<T>) -> bool {
        self.known().zip(mode).is_some_and(|(fixed, claimed)| fixed != claimed)
    }
}

/// The environment of a function: `fixed_fpenv(...)` and `fpstatus_read`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionEnv {
    pub rounding: Fixed<Rounding>,
    pub except: Fixed<ExceptMode>,
    /// Inputs, then output.
    pub denormals: [Fixed<Denormal>; 2],
    pub status_read: bool,
}

impl FunctionEnv {
    /// The environment of a function that has neither attribute.
    pub const DEFAULT: Self = Self {
        rounding: Fixed::Known(Rounding::ToNearest),
        except: Fixed::Known(ExceptMode::Masked),
        ..Self::CHANGING
    };

    /// `fixed_fpenv()`.
    pub const CHANGING: Self = Self {
        rounding: Fixed::No,
        except: Fixed::No,
        denormals: [Fixed::No; 2],
        status_read: false,
    };

    /// Whether neither the rounding mode nor the exception mode changes inside the function.
    pub fn is_fixed(&self) -> bool {
        self.rounding.is_fixed() && self.except.is_fixed()
    }
}

pub(crate) const DENORMAL_FIELDS: [&str; 2] = ["denormal_mode_input", "denormal_mode_output"];
pub(crate) const DYNAMIC_DENORMAL_FIELDS: [&str; 2] =
    ["dynamic_denormal_mode_input", "dynamic_denormal_mode_output"];

fn write_fields(f: &mut fmt::Formatter, keyword: &str, fields: &[(&str, &str)]) -> fmt::Result {
    let fields: Vec<String> =
        fields.iter().map(|(name, value)| format!("{name}: {value}")).collect();
    write!(f, "{keyword}({})", fields.join(", "))
}

/// Prints `fpenv(...)` without the fields that have their default.
impl fmt::Display for Env {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let all = |env: &Self| {
            let truth = |value| if value { "true" } else { "false" };
            let mut fields = vec![
                ("rounding_mode", env.rounding.map_or("dynamic", Rounding::name)),
                ("dynamic_rounding_mode", env.dynamic_rounding.map_or("unknown", Rounding::name)),
                ("except_mode", env.except.map_or("unknown", ExceptMode::name)),
                ("strict_snan", truth(env.strict_snan)),
                ("strict_except", truth(env.strict_except)),
            ];
            for (side, modes) in env.denormals.iter().enumerate() {
                fields.push((DENORMAL_FIELDS[side], modes.mode.map_or("dynamic", Denormal::name)));
                fields.push((
                    DYNAMIC_DENORMAL_FIELDS[side],
                    modes.dynamic.map_or("unknown", Denormal::name),
                ));
            }
            fields
        };
        let defaults = all(&Self::DEFAULT);
        let mut fields = all(self);
        fields.retain(|field| !defaults.contains(field));
        write_fields(f, "fpenv", &fields)
    }
}

/// Prints `fixed_fpenv(...)`. `fpstatus_read` is an attribute of its own.
impl fmt::Display for FunctionEnv {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fn value<T: Copy + PartialEq>(
            mode: Fixed<T>,
            name: fn(T) -> &'static str,
        ) -> Option<&'static str> {
            mode.is_fixed().then(|| mode.known().map_or("unknown", name))
        }
        let fields = [
            ("dynamic_rounding_mode", value(self.rounding, Rounding::name)),
            ("except_mode", value(self.except, ExceptMode::name)),
            (DYNAMIC_DENORMAL_FIELDS[0], value(self.denormals[0], Denormal::name)),
            (DYNAMIC_DENORMAL_FIELDS[1], value(self.denormals[1], Denormal::name)),
        ];
        let fields: Vec<_> =
            fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        write_fields(f, "fixed_fpenv", &fields)
    }
}
