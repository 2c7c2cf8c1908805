//! The words in which a running program keeps what it has found out about its CPU.
//!
//! Bit 0 says that the words are filled in. The next bits stand for the levels above the
//! first, so that dispatch on a level tests one bit. The features follow, in table order.
//! `crates/passes/runtime/detect.c` fills them in as [`Architecture::detect`] does.

use super::Architecture;
use crate::features::FeatureSet;

pub const STATE_WORDS: usize = 4;
pub const READY: u32 = 1;
/// Room for a level's name and its terminator.
pub const LEVEL_NAME_SIZE: usize = 24;
pub const CAP_VARIABLE: &str = "TAILOR_CPU";

const FIRST_FEATURE_BIT: usize = 8;

pub type StateWords = [u32; STATE_WORDS];

fn words(bits: u128) -> StateWords {
    #[expect(clippy::cast_possible_truncation, reason = "each word takes its 32 bits")]
    std::array::from_fn(|word| (bits >> (32 * word)) as u32)
}

impl Architecture {
    /// The bits of a set's features, without any level's.
    pub fn feature_words(&self, set: FeatureSet) -> StateWords {
        words(set.0 << FIRST_FEATURE_BIT)
    }

    /// The fewest bits that show a CPU to have `wanted`, given that it has `present`.
    pub fn test_words(&self, wanted: FeatureSet, present: FeatureSet) -> StateWords {
        let level = self
            .level_of(wanted)
            .filter(|&level| level > 0 && !present.contains(self.level_features(level)));
        let covered = level.map(|level| self.level_features(level)).unwrap_or_default();
        words(
            (wanted - present - covered).0 << FIRST_FEATURE_BIT
                | level.map_or(0, |level| 1 << level),
        )
    }

    /// The features of a CPU whose sources hold these values.
    pub fn detect(&self, sources: &[u64]) -> FeatureSet {
        let has = |index: &usize| {
            let probe = self.features[*index].probe;
            let gate = u64::from(probe.gate);
            sources[usize::from(probe.source)] >> probe.bit & 1 == 1 && sources[0] & gate == gate
        };
        (0..self.features.len()).filter(has).map(FeatureSet::single).collect()
    }

    /// The features that a program sees when [`CAP_VARIABLE`] holds `cap`.
    pub fn capped(&self, cpu: FeatureSet, cap: &str) -> FeatureSet {
        if cap.is_empty() { cpu } else { cpu & self.level_features(self.level(cap).unwrap_or(0)) }
    }
}

#[cfg(test)]
mod tests {
    use super::super::ARCHITECTURES;
    use super::super::x86::X86_64;
    use super::*;

    #[test]
    fn every_table_fits_the_words() {
        for arch in ARCHITECTURES {
            assert!(arch.levels.len() <= FIRST_FEATURE_BIT);
            assert!(FIRST_FEATURE_BIT + arch.features.len() <= 32 * STATE_WORDS);
        }
    }

    #[test]
    fn a_level_is_one_bit() {
        let [baseline, v3] = [0, 2].map(|level| X86_64.level_features(level));
        assert_eq!(X86_64.test_words(v3, baseline), [1 << 2, 0, 0, 0]);
        assert_eq!(X86_64.test_words(v3, v3), [0; STATE_WORDS]);
    }

    #[test]
    fn a_cap_only_lowers() {
        let [baseline, v2, v3] = [0, 1, 2].map(|level| X86_64.level_features(level));
        let capped =
            ["", "x86-64-v4", "x86-64-v2", "x86-64", "typo"].map(|cap| X86_64.capped(v3, cap));
        assert_eq!(capped, [v3, v3, v2, baseline, baseline]);
    }
}
