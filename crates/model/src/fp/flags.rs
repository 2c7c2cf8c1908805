//! Fast-math flags.

use std::str::FromStr;

use bitflags::Flags;

bitflags::bitflags! {
    /// A set of fast-math flags, with the names of LLVM's syntax and the bits of its C interface.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct FastMath: u32 {
        const REASSOC = 1;
        const NNAN = 2;
        const NINF = 4;
        const NSZ = 8;
        const ARCP = 16;
        const CONTRACT = 32;
        const AFN = 64;
        const FAST = 127;
    }
}

impl FastMath {
    /// What licenses the identities of real algebra.
    pub const ALGEBRA: Self = Self::REASSOC.union(Self::ARCP);
    pub const FINITE: Self = Self::NNAN.union(Self::NINF);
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
        flags.difference(self.clear) | self.set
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
            let known =
                || FastMath::FLAGS.iter().map(|flag| (flag.name().to_lowercase(), *flag.value()));
            let Some((_, flags)) = known().find(|(name, _)| name == cleared.unwrap_or(word)) else {
                let names = known().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
                return Err(format!(
                    "unknown fast-math flag `{word}`; expected one of {names}, or its `no-` form"
                ));
            };
            if cleared.is_some() {
                (edit.set, edit.clear) = (edit.set.difference(flags), edit.clear | flags);
            } else {
                edit.set |= flags;
            }
        }
        if edit.set | edit.clear == FastMath::empty() {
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
        assert_eq!(
            apply("fast;no-nnan", FastMath::NNAN),
            FastMath::FAST.difference(FastMath::NNAN)
        );
        assert_eq!(apply("no-fast;nsz", FastMath::ARCP), FastMath::NSZ);
    }

    #[test]
    fn an_edit_names_a_known_flag() {
        assert!("nonan".parse::<FlagEdit>().unwrap_err().contains("`nonan`"));
        assert!("function=f".parse::<FlagEdit>().is_err());
    }
}
