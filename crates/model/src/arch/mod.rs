//! What differs by architecture: its levels, its features, and how a program finds them.

pub mod aarch64;
pub mod riscv;
mod state;
pub mod x86;

pub use state::{CAP_VARIABLE, LEVEL_NAME_SIZE, READY, STATE_WORDS, StateWords};

use crate::features::FeatureSet;

/// Every architecture on which tailor clones.
pub static ARCHITECTURES: &[&Architecture] =
    &[&x86::X86_64, &aarch64::AARCH64, &riscv::RISCV64, &x86::I386];

#[derive(Debug)]
pub struct Architecture {
    pub name: &'static str,
    /// Whether a target triple means this architecture.
    pub matches: fn(&Triple) -> bool,
    /// From the one that every CPU has upwards. Each holds those before it.
    pub levels: &'static [Level],
    pub features: &'static [Feature],
    /// Pairs of a feature and one that compilers enable with it, though LLVM does not imply it.
    pub companions: &'static [(&'static str, &'static str)],
    /// The words that the probes read, in terms that this architecture's run-time code knows.
    /// The first tells which registers the operating system saves.
    pub sources: &'static [[u32; 3]],
    /// A function needs these before tailor adds vector code that nobody asked for.
    pub vector_base: &'static [&'static str],
    /// Wider vectors are passed differently by different targets.
    pub portable_vector_bits: u64,
    /// With any of these, the back end fuses `llvm.fmuladd`.
    pub fusing_features: &'static [&'static str],
    /// LLVM's features for a name that users write and LLVM's tables lack, such as `rv64gcv`.
    pub respell: fn(&str) -> Option<Vec<String>>,
    /// The feature that brings vectors whose length only the CPU knows.
    pub scalable_feature: Option<&'static str>,
    /// The feature that changes how local functions are called, without LLVM's inliner knowing.
    pub convention_feature: Option<&'static str>,
    /// Clang lists every feature that `-march` leaves out as turned off, so none counts as refused.
    pub lists_absent_features: bool,
    /// The vectorizer takes on sums whose order it must keep.
    pub has_ordered_reductions: bool,
    /// The back end can pass variadic arguments on in a tail call.
    pub forwards_variadic: bool,
}

#[derive(Debug)]
pub struct Level {
    pub name: &'static str,
    /// What this level has beyond the one before.
    pub adds: &'static [&'static str],
    /// The CPU that LLVM tunes this level's clones for.
    pub tune: &'static str,
    /// The width of the vectors that this level's clones prefer.
    pub vector_bits: u32,
    /// Few CPUs in use stop at this level, so an automatic clone for it must gain more.
    pub is_rare: bool,
}

#[derive(Debug)]
pub struct Feature {
    /// LLVM's name.
    pub name: &'static str,
    pub probe: Probe,
    /// Whether the compiler uses it in ordinary code, and not only for an intrinsic.
    pub unprompted: bool,
}

impl Feature {
    const fn unprompted(name: &'static str, source: u8, bit: u8, gate: u8) -> Self {
        Self { name, probe: Probe { source, bit, gate }, unprompted: true }
    }

    const fn on_request(self) -> Self {
        Self { unprompted: false, ..self }
    }
}

/// Where a running program reads whether it may use a feature.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// An index into the architecture's sources.
    pub source: u8,
    pub bit: u8,
    /// Bits that must be set in the first source as well.
    pub gate: u8,
}

/// A target triple in LLVM's normal form.
#[derive(Debug)]
pub struct Triple<'a> {
    pub arch: &'a str,
    pub os: &'a str,
    pub environment: &'a str,
}

impl<'a> Triple<'a> {
    pub fn parse(text: &'a str) -> Self {
        let part = |index| text.split('-').nth(index).unwrap_or_default();
        Self { arch: part(0), os: part(2), environment: part(3) }
    }

    /// Whether this is Linux or bare metal: the systems whose dispatch is tested.
    pub fn is_linux_or_bare(&self) -> bool {
        matches!(self.os, "linux" | "none" | "unknown" | "elf" | "")
            && !matches!(self.environment, "macho" | "coff")
    }
}

impl Architecture {
    pub fn of_triple(triple: &str) -> Option<&'static Self> {
        let triple = Triple::parse(triple);
        ARCHITECTURES.iter().copied().find(|arch| (arch.matches)(&triple))
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        ARCHITECTURES.iter().copied().find(|arch| arch.name == name)
    }

    pub fn feature(&self, name: &str) -> Option<FeatureSet> {
        self.features.iter().position(|feature| feature.name == name).map(FeatureSet::single)
    }

    /// The set of those names that are in this architecture's table.
    pub fn set_of(&self, names: impl IntoIterator<Item = impl AsRef<str>>) -> FeatureSet {
        names.into_iter().filter_map(|name| self.feature(name.as_ref())).collect()
    }

    pub fn members(&self, set: FeatureSet) -> impl Iterator<Item = &'static Feature> + use<> {
        let features = self.features.iter().enumerate();
        features
            .filter(move |&(index, _)| set.contains(FeatureSet::single(index)))
            .map(|(_, feature)| feature)
    }

    pub fn names(&self, set: FeatureSet) -> impl Iterator<Item = &'static str> + use<> {
        self.members(set).map(|feature| feature.name)
    }

    pub fn level(&self, name: &str) -> Option<usize> {
        self.levels.iter().position(|level| level.name == name)
    }

    pub fn level_features(&self, level: usize) -> FeatureSet {
        self.set_of(self.levels[..=level].iter().flat_map(|level| level.adds))
    }

    /// The highest level that a set holds whole.
    pub fn level_of(&self, set: FeatureSet) -> Option<usize> {
        (0..self.levels.len())
            .take_while(|&level| set.contains(self.set_of(self.levels[level].adds)))
            .last()
    }

    /// A short spelling of a set: its level, if any, and the rest, joined by commas.
    pub fn spell(&self, set: FeatureSet) -> String {
        let level = self.level_of(set);
        let rest = set - level.map(|level| self.level_features(level)).unwrap_or_default();
        let names = level.map(|level| self.levels[level].name).into_iter().chain(self.names(rest));
        names.collect::<Vec<_>>().join(",")
    }

    /// Reads what [`Self::spell`] wrote.
    pub fn read(&self, spelling: &str) -> Option<FeatureSet> {
        let part = |name| {
            self.level(name).map(|level| self.level_features(level)).or_else(|| self.feature(name))
        };
        spelling.split(',').filter(|name| !name.is_empty()).map(part).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_consistent() {
        for arch in ARCHITECTURES {
            let named = arch.levels.iter().flat_map(|level| level.adds).chain(arch.vector_base);
            let companions = arch.companions.iter().flat_map(|(first, second)| [first, second]);
            for name in named.chain(companions) {
                assert!(arch.feature(name).is_some(), "{} lacks {name}", arch.name);
            }
            for (index, feature) in arch.features.iter().enumerate() {
                assert_eq!(arch.feature(feature.name), Some(FeatureSet::single(index)));
                assert!(usize::from(feature.probe.source) < arch.sources.len());
            }
            assert!(arch.levels.iter().all(|level| level.name.len() < LEVEL_NAME_SIZE));
        }
    }

    #[test]
    fn spellings_are_short_and_read_back() {
        let arch = &x86::X86_64;
        let set = arch.level_features(2) | arch.set_of(["aes"]);
        assert_eq!(arch.spell(set), "x86-64-v3,aes");
        assert_eq!(arch.read("x86-64-v3,aes"), Some(set));
        assert_eq!(arch.read("x86-64-v3,nonsense"), None);
    }

    #[test]
    fn detection_that_needs_linux_is_used_only_there() {
        let name = |triple| Architecture::of_triple(triple).map(|arch| arch.name);
        assert_eq!(name("aarch64-unknown-linux-musl"), Some("aarch64"));
        assert_eq!(name("riscv64-unknown-linux-gnu"), Some("riscv64"));
        assert_eq!(name("i686-pc-linux-gnu"), Some("i386"));
        for triple in [
            "aarch64-unknown-none-elf",
            "aarch64_be-unknown-linux-gnu",
            "aarch64-unknown-linux-gnu_ilp32",
            "riscv64-unknown-unknown-elf",
            "riscv32-unknown-linux-gnu",
        ] {
            assert_eq!(name(triple), None);
        }
    }

    #[test]
    fn triples_of_other_object_formats_and_abis_are_left_to_clang() {
        let name = |triple| Architecture::of_triple(triple).map(|arch| arch.name);
        for triple in
            ["x86_64-pc-linux-gnu", "x86_64-unknown-linux-musl", "x86_64-unknown-none-elf"]
        {
            assert_eq!(name(triple), Some("x86-64"));
        }
        for triple in
            ["x86_64-apple-macosx", "x86_64-w64-windows-gnu", "x86_64-pc-linux-gnux32", ""]
        {
            assert_eq!(name(triple), None);
        }
    }
}
