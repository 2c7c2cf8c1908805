//! The `fpenv` and `fpstatus` locations of the `memory` attribute. To stock LLVM both are inaccessible memory.

use std::fmt;

use super::Fault;
use super::fields::expect;
use super::lexer::{Kind, Lexer};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Access {
    pub read: bool,
    pub write: bool,
}

impl Access {
    const NAMES: [&str; 4] = ["none", "read", "write", "readwrite"];

    fn from_name(name: &str) -> Option<Self> {
        let index = Self::NAMES.iter().position(|&each| each == name)?;
        Some(Self { read: index & 1 != 0, write: index & 2 != 0 })
    }

    fn or(self, other: Self) -> Self {
        Self { read: self.read || other.read, write: self.write || other.write }
    }

    fn and(self, other: Self) -> Self {
        Self { read: self.read && other.read, write: self.write && other.write }
    }
}

impl fmt::Display for Access {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(Self::NAMES[usize::from(self.read) + 2 * usize::from(self.write)])
    }
}

/// The three locations that stock LLVM sees as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FpMemory {
    pub env: Access,
    pub status: Access,
    pub inaccessible: Access,
}

impl FpMemory {
    /// The inverse of `Display`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut accesses = text.split(',').map(Access::from_name);
        Some(Self {
            env: accesses.next()??,
            status: accesses.next()??,
            inaccessible: accesses.next()??,
        })
    }
}

impl fmt::Display for FpMemory {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{}", self.env, self.status, self.inaccessible)
    }
}

/// A `memory(...)` attribute.
#[derive(Default)]
pub(super) struct Memory<'a> {
    default: Option<Access>,
    locations: Vec<(&'a str, Access)>,
}

impl<'a> Memory<'a> {
    const MAX_LOCATIONS: usize = 16;

    /// Whether the list that follows `memory(` names a floating-point location.
    pub fn mentions_fp(lexer: &Lexer) -> bool {
        let list = lexer.clone().take_while(|token| !token.is(")") && !token.is("("));
        list.take(4 * Self::MAX_LOCATIONS).any(|token| matches!(token.text, b"fpenv" | b"fpstatus"))
    }

    /// Parses what follows `memory(`.
    pub fn parse(lexer: &mut Lexer<'a>) -> Result<Self, Fault> {
        let mut memory = Self::default();
        loop {
            let first = lexer.bump();
            let located = matches!(first.kind, Kind::Word | Kind::Label) && lexer.accept(":");
            let word = if located { lexer.bump() } else { first };
            let access = Access::from_name(word.word()).ok_or_else(|| {
                Fault(
                    word.start,
                    format!("expected none, read, write or readwrite, found {}", word.describe()),
                )
            })?;
            if !located && (memory.default.is_some() || !memory.locations.is_empty()) {
                return Err(Fault(
                    first.start,
                    "the default access must come first, and once".to_owned(),
                ));
            } else if !located {
                memory.default = Some(access);
            } else if memory.locations.iter().any(|&(name, _)| name == first.str()) {
                return Err(Fault(
                    first.start,
                    format!("repeated memory location {}", first.describe()),
                ));
            } else if memory.locations.len() == Self::MAX_LOCATIONS {
                return Err(Fault(first.start, "too many memory locations".to_owned()));
            } else {
                memory.locations.push((first.str(), access));
            }
            if !lexer.accept(",") {
                return expect(lexer, ")").map(|()| memory);
            }
        }
    }

    pub fn everything() -> Self {
        Self { default: Some(Access { read: true, write: true }), locations: Vec::new() }
    }

    fn remove(&mut self, location: &str) -> Access {
        let index = self.locations.iter().position(|&(name, _)| name == location);
        index.map_or(self.default.unwrap_or_default(), |index| self.locations.remove(index).1)
    }

    /// Folds the floating-point locations into `inaccessiblemem`, and returns what each was.
    pub fn merge(&mut self) -> FpMemory {
        let [env, status, inaccessible] =
            ["fpenv", "fpstatus", "inaccessiblemem"].map(|name| self.remove(name));
        self.locations.push(("inaccessiblemem", env.or(status).or(inaccessible)));
        FpMemory { env, status, inaccessible }
    }

    /// The inverse of `merge`, keeping whatever LLVM has since proved.
    pub fn split(&mut self, parts: FpMemory) {
        let merged = self.remove("inaccessiblemem");
        if parts.inaccessible.and(merged) != self.default.unwrap_or_default() {
            self.locations.push(("inaccessiblemem", parts.inaccessible.and(merged)));
        }
        self.default = self.default.filter(|&access| access != Access::default());
        self.locations
            .extend([("fpenv", parts.env.and(merged)), ("fpstatus", parts.status.and(merged))]);
    }
}

impl fmt::Display for Memory<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let located = self.locations.iter().map(|(name, access)| format!("{name}: {access}"));
        let all: Vec<String> = self.default.iter().map(Access::to_string).chain(located).collect();
        write!(f, "memory({})", all.join(", "))
    }
}
