//! The words in which a running program keeps what it has found out about its CPU.
//!
//! Bit 0 says that the words are filled in. The next bits stand for the levels above the
//! first, so that dispatch on a level tests one bit. The features follow, in table order.
//! `crates/passes/runtime/detect.c` fills them in as [`Architecture::detect`] does.

use super::Architecture;
use crate::features::FeatureSet;

pub const STATE_WORDS: usize = 4;
pub const READY: u32 = 1;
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

    /// Each name that [`CAP_VARIABLE`] may hold, with the features that it leaves visible. The levels come first.
    pub fn caps(&self) -> impl Iterator<Item = (&'static str, FeatureSet)> {
        let levels =
            self.levels.iter().zip(0..).map(|(it, level)| (it.name, self.level_features(level)));
        levels.chain(self.features.iter().map(|feature| (feature.name, self.implied(feature.name))))
    }

    fn implied(&self, name: &str) -> FeatureSet {
        let direct = self.implications.iter().filter(|(feature, _)| *feature == name);
        let below: FeatureSet =
            direct.flat_map(|(_, all)| all.split(' ')).map(|it| self.implied(it)).collect();
        below | self.set_of([name])
    }

    /// What a cap's parts name. They are joined by `+`, and one that is not known adds nothing.
    pub fn named_by(&self, cap: &str) -> Option<FeatureSet> {
        let known = self.caps().filter(|(name, _)| cap.split('+').any(|part| part == *name));
        known.map(|(_, features)| features).reduce(|all, next| all | next)
    }

    /// The features that a program sees when [`CAP_VARIABLE`] holds `cap`.
    pub fn capped(&self, cpu: FeatureSet, cap: &str) -> FeatureSet {
        let visible = self.level_features(0) | self.named_by(cap).unwrap_or_default();
        if cap.is_empty() { cpu } else { cpu & visible }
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

    #[test]
    fn a_cap_may_name_features_with_what_they_imply() {
        let [v3, vnni] = [X86_64.level_features(2), X86_64.set_of(["avxvnni"])];
        let all = X86_64.level_features(4) | vnni;
        assert_eq!(X86_64.capped(all, "x86-64-v3+typo+avxvnni"), v3 | vnni);
        let alone = X86_64.capped(all, "avxvnni");
        assert!(alone.contains(X86_64.set_of(["avx2", "sse3"])) && !alone.contains(v3));
    }
}
