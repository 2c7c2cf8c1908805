//! Fast-math flags.

use std::ops::{BitAnd, BitOr};
use std::str::FromStr;

/// A set of fast-math flags, with the bits that LLVM's C interface uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FastMath(pub u32);

impl FastMath {
    pub const NONE: Self = Self(0);
    pub const REASSOC: Self = Self(1);
    pub const NNAN: Self = Self(2);
    pub const NINF: Self = Self(4);
    pub const NSZ: Self = Self(8);
    pub const ARCP: Self = Self(16);
    pub const CONTRACT: Self = Self(32);
    pub const AFN: Self = Self(64);
    pub const FAST: Self = Self(127);
    /// What licenses the identities of real algebra.
    pub const ALGEBRA: Self = Self(Self::REASSOC.0 | Self::ARCP.0);

    const NAMES: [(&str, Self); 8] = [
        ("reassoc", Self::REASSOC),
        ("nnan", Self::NNAN),
        ("ninf", Self::NINF),
        ("nsz", Self::NSZ),
        ("arcp", Self::ARCP),
        ("contract", Self::CONTRACT),
        ("afn", Self::AFN),
        ("fast", Self::FAST),
    ];

    pub fn contains(self, flags: Self) -> bool {
        self & flags == flags
    }

    pub fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }
}

impl BitAnd for FastMath {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for FastMath {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Flags to set and to clear, written `nnan;nsz;no-reassoc;function=NAME`. Later words win.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FlagEdit {
    set: FastMath,
    clear: FastMath,
    /// The functions to edit; every function if there is none.
    pub functions: Vec<String>,
}

impl FlagEdit {
    pub fn apply(&self, flags: FastMath) -> FastMath {
        flags.without(self.clear) | self.set
    }
}

impl FromStr for FlagEdit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut edit = Self::default();
        for word in text.split(';').filter(|word| !word.is_empty()) {
            if let Some(function) = word.strip_prefix("function=") {
                edit.functions.push(function.to_owned());
                continue;
            }
            let cleared = word.strip_prefix("no-");
            let Some(&(_, flags)) =
                FastMath::NAMES.iter().find(|(name, _)| *name == cleared.unwrap_or(word))
            else {
                let names = FastMath::NAMES.map(|(name, _)| name).join(", ");
                return Err(format!(
                    "unknown fast-math flag `{word}`; expected one of {names}, or its `no-` form"
                ));
            };
            if cleared.is_some() {
                (edit.set, edit.clear) = (edit.set.without(flags), edit.clear | flags);
            } else {
                edit.set = edit.set | flags;
            }
        }
        if edit.set | edit.clear == FastMath::NONE {
            return Err(
                "no fast-math flag is named; write for example `<nnan;no-reassoc>`".to_owned()
            );
        }
        Ok(edit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn later_words_win() {
        let apply = |text: &str, flags| text.parse::<FlagEdit>().unwrap().apply(flags);
        assert_eq!(apply("fast;no-nnan", FastMath::NNAN), FastMath::FAST.without(FastMath::NNAN));
        assert_eq!(apply("no-fast;nsz", FastMath::ARCP), FastMath::NSZ);
    }

    #[test]
    fn an_edit_names_a_known_flag() {
        assert!("nonan".parse::<FlagEdit>().unwrap_err().contains("`nonan`"));
        assert!("function=f".parse::<FlagEdit>().is_err());
    }
}
