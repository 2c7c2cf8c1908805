//! What differs by architecture: its levels, its features, and how a program finds them.

pub mod aarch64;
mod fma;
pub mod riscv;
mod state;
mod triple;
pub mod x86;

pub use state::{CAP_VARIABLE, READY, STATE_WORDS, StateWords};
pub use triple::{Isa, Triple};

use crate::features::FeatureSet;

/// Every architecture on which tailor clones.
pub static ARCHITECTURES: &[&Architecture] =
    &[&x86::X86_64, &aarch64::AARCH64, &riscv::RISCV64, &x86::I386];

#[derive(Debug)]
pub struct Architecture {
    pub name: &'static str,
    pub isa: Isa,
    /// A program finds the features without asking an operating system.
    pub detects_without_system: bool,
    /// From the one that every CPU has upwards. Each holds those before it.
    pub levels: &'static [Level],
    pub features: &'static [Feature],
    /// Each feature with those that it directly implies, for the programs that cannot ask LLVM.
    pub implications: &'static [(&'static str, &'static str)],
    /// Pairs of a feature and one that compilers enable with it, though LLVM does not imply it.
    pub companions: &'static [(&'static str, &'static str)],
    /// The words that the probes read, in terms that this architecture's run-time code knows.
    /// The first tells which registers the operating system saves.
    pub sources: &'static [[u32; 3]],
    /// A function needs these before tailor adds vector code that nobody asked for.
    pub vector_base: &'static [&'static str],
    /// Wider vectors are passed differently by different targets.
    pub portable_vector_bits: u64,
    /// The features that make calls pass such vectors in registers, with their widths, widest first.
    pub wide_registers: &'static [(&'static str, u64)],
    /// The baseline computes and passes floating-point values in the x87, and clones in vector registers.
    pub has_x87_baseline: bool,
    /// LLVM's features for a name that users write and LLVM's tables lack, such as `rv64gcv`.
    pub respell: fn(&str) -> Option<Vec<String>>,
    /// The feature that brings vectors whose length only the CPU knows.
    pub scalable_feature: Option<&'static str>,
    /// The feature that changes how local functions are called, without LLVM's inliner knowing.
    pub convention_feature: Option<&'static str>,
    /// The features that turn atomic operations from library calls into instructions.
    pub wide_atomics: &'static [&'static str],
    /// The features without which a level is still worth a clone, if a flag turns them off.
    pub dispensable: &'static [&'static str],
    /// The alignment that code may claim of memory, and never have an instruction check it.
    /// `None` if the instructions that a clone adds check no more than the baseline's.
    pub unchecked_alignment: Option<u32>,
    /// Clang lists every feature that `-march` leaves out as turned off, so none counts as refused.
    pub lists_absent_features: bool,
    /// The vectorizer takes on sums whose order it must keep.
    pub has_ordered_reductions: bool,
    /// The back end can pass variadic arguments on in a tail call.
    pub forwards_variadic: bool,
    /// The registers that `-ffixed-` can reserve, although a call may need them.
    pub call_registers: &'static [&'static str],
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

impl Architecture {
    pub fn named(name: &str) -> Option<&'static Self> {
        ARCHITECTURES.iter().copied().find(|arch| arch.name == name)
    }

    /// The widest vector that calls pass in one register, given the features for which `has` holds.
    pub fn register_bits(&self, has: impl Fn(&str) -> bool) -> u64 {
        let widest = self.wide_registers.iter().find(|(feature, _)| has(feature));
        widest.map_or(self.portable_vector_bits, |&(_, bits)| bits)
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
            let implied =
                arch.implications.iter().flat_map(|(name, all)| all.split(' ').chain([*name]));
            assert!(implied.into_iter().all(|name| arch.feature(name).is_some()));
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
}
