//! The types that builtins take and return, spelled as in OpenCL C.

use std::fmt;
use std::str::FromStr;

use crate::suggestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Signed,
    Unsigned,
    Float,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Scalar {
    pub name: &'static str,
    pub c_name: &'static str,
    /// Its code in a mangled name.
    pub code: &'static str,
    pub kind: Kind,
    /// None for `long`, whose width depends on the target and the language.
    pub bits: Option<u32>,
}

const fn scalar(names: [&'static str; 3], kind: Kind, bits: Option<u32>) -> Scalar {
    Scalar { name: names[0], c_name: names[1], code: names[2], kind, bits }
}

pub(super) static SCALARS: [Scalar; 14] = [
    scalar(["char", "char", "c"], Kind::Signed, Some(8)),
    scalar(["schar", "signed char", "a"], Kind::Signed, Some(8)),
    scalar(["uchar", "unsigned char", "h"], Kind::Unsigned, Some(8)),
    scalar(["short", "short", "s"], Kind::Signed, Some(16)),
    scalar(["ushort", "unsigned short", "t"], Kind::Unsigned, Some(16)),
    scalar(["int", "int", "i"], Kind::Signed, Some(32)),
    scalar(["uint", "unsigned int", "j"], Kind::Unsigned, Some(32)),
    scalar(["long", "long", "l"], Kind::Signed, None),
    scalar(["ulong", "unsigned long", "m"], Kind::Unsigned, None),
    scalar(["longlong", "long long", "x"], Kind::Signed, Some(64)),
    scalar(["ulonglong", "unsigned long long", "y"], Kind::Unsigned, Some(64)),
    scalar(["half", "__fp16", "Dh"], Kind::Float, Some(16)),
    scalar(["float", "float", "f"], Kind::Float, Some(32)),
    scalar(["double", "double", "d"], Kind::Float, Some(64)),
];

pub(super) const LANES: [u32; 7] = [2, 3, 4, 8, 16, 32, 64];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    /// A scalar has one lane.
    Number {
        scalar: &'static Scalar,
        lanes: u32,
    },
    Pointer {
        to: Box<Type>,
        is_const: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
}

impl Signature {
    /// The result and the parameters.
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        [&self.result].into_iter().chain(&self.parameters)
    }

    pub fn has_pointer(&self) -> bool {
        self.types().any(|ty| matches!(ty, Type::Pointer { .. }))
    }

    pub fn has_vector(&self) -> bool {
        self.types().any(|ty| matches!(ty, Type::Number { lanes: 2.., .. }))
    }
}

impl FromStr for Type {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if let Some(to) = text.strip_suffix('*').filter(|to| !to.contains('*')) {
            let plain = to.strip_prefix("const ");
            let (to, is_const) = (Box::new(plain.unwrap_or(to).parse()?), plain.is_some());
            return Ok(Self::Pointer { to, is_const });
        }
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        let lanes = match &text[stem.len()..] {
            "" => Some(1),
            digits => digits.parse().ok().filter(|lanes| LANES.contains(lanes)),
        };
        let stem = if stem == "unsigned" { "uint" } else { stem };
        match SCALARS.iter().find(|scalar| [scalar.name, scalar.c_name].contains(&stem)).zip(lanes)
        {
            Some((scalar, lanes)) => Ok(Self::Number { scalar, lanes }),
            None if text == "void" => Ok(Self::Void),
            None => {
                let hint = suggestion(&text, SCALARS.iter().map(|scalar| scalar.name));
                Err(format!("unknown type '{text}'{hint}"))
            }
        }
    }
}

impl FromStr for Signature {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.trim().strip_suffix(')').and_then(|text| text.split_once('('));
        let (result, parameters) =
            parts.ok_or(format!("'{text}' is not a signature such as 'long(long, long)'"))?;
        let parameters = match parameters.trim() {
            "" | "void" => Vec::new(),
            list => list.split(',').map(str::parse).collect::<Result<_, _>>()?,
        };
        if parameters.contains(&Type::Void) {
            return Err("a parameter cannot be 'void'".to_owned());
        }
        Ok(Self { result: result.parse()?, parameters })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Number { scalar, lanes: 1 } => f.write_str(scalar.name),
            Self::Number { scalar, lanes } => write!(f, "{}{lanes}", scalar.name),
            Self::Pointer { to, is_const: true } => write!(f, "const {to}*"),
            Self::Pointer { to, is_const: false } => write!(f, "{to}*"),
        }
    }
}

pub(super) fn list(types: &[Type]) -> String {
    types.iter().map(Type::to_string).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn c_spellings_read_as_opencl_ones() {
        let read = |text: &str| text.parse::<Signature>().map(|found| list(&found.parameters));
        assert_eq!(
            read("void( unsigned  long, float4,const unsigned char * )").unwrap(),
            "ulong, float4, const uchar*"
        );
        assert_eq!(read("int(void)").unwrap(), "");
        assert_eq!(read("int(lnog)").unwrap_err(), "unknown type 'lnog'; did you mean 'long'?");
        for bad in ["int", "int(int,)", "int(float5)", "int(int, void)", "(int)", "int(int**)"] {
            assert!(read(bad).is_err(), "{bad}");
        }
    }
}
