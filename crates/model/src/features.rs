//! Sets of CPU features, and what a piece of code can know about the CPU that runs it.

use std::ops::{BitAnd, BitOr, Sub};

/// Features of one architecture, by their place in its table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FeatureSet(pub(crate) u128);

impl FeatureSet {
    pub(crate) fn single(index: usize) -> Self {
        Self(1 << index)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn contains(self, other: Self) -> bool {
        (other - self).is_empty()
    }
}

impl BitOr for FeatureSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for FeatureSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for FeatureSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<Self> for FeatureSet {
    fn from_iter<I: IntoIterator<Item = Self>>(sets: I) -> Self {
        sets.into_iter().fold(Self::default(), BitOr::bitor)
    }
}

/// What holds wherever a function runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Knowledge {
    /// The CPU has all of these.
    pub present: FeatureSet,
    /// The CPU lacks something from each of these, or dispatch would have gone elsewhere.
    pub excluded: Vec<FeatureSet>,
}

impl Knowledge {
    /// Whether the CPU has all of `wanted`, if that is certain either way.
    pub fn answer(&self, wanted: FeatureSet) -> Option<bool> {
        if self.present.contains(wanted) {
            return Some(true);
        }
        self.excluded.iter().any(|&set| (self.present | wanted).contains(set)).then_some(false)
    }

    /// Which of `targets` a dispatcher that tries them in order will take, if that is certain.
    /// Their number stands for none of them.
    pub fn choice(&self, targets: impl IntoIterator<Item = FeatureSet>) -> Option<usize> {
        let mut refused = 0;
        for target in targets {
            if self.answer(target)? {
                break;
            }
            refused += 1;
        }
        Some(refused)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const FEATURES: u128 = 32;

    fn set() -> impl Strategy<Value = FeatureSet> {
        (0..FEATURES).prop_map(FeatureSet)
    }

    #[test]
    fn a_clone_knows_what_the_clones_above_it_need() {
        let [narrow, wide, wider, other] = [0b1, 0b11, 0b111, 0b1000].map(FeatureSet);
        let known = Knowledge { present: narrow, excluded: vec![wide] };
        assert_eq!(
            [narrow, wide, wider, other].map(|set| known.answer(set)),
            [Some(true), Some(false), Some(false), None]
        );
        assert_eq!(known.choice([wider, narrow]), Some(1));
        assert_eq!(known.choice([wider, wide]), Some(2));
        assert_eq!(known.choice([other, narrow]), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

        #[test]
        fn a_certain_choice_is_the_one_that_every_possible_cpu_makes(
            present in set(),
            excluded in prop::collection::vec(set(), 0..3),
            targets in prop::collection::vec(set(), 0..4),
        ) {
            let known = Knowledge { present, excluded };
            let possible = |cpu: &FeatureSet| cpu.contains(present) && !known.excluded.iter().any(|&set| cpu.contains(set));
            if let Some(choice) = known.choice(targets.iter().copied()) {
                for cpu in (0..FEATURES).map(FeatureSet).filter(possible) {
                    prop_assert_eq!(choice, targets.iter().take_while(|&&set| !cpu.contains(set)).count());
                }
            }
        }
    }
}
