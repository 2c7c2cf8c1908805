//! Random choices. A seed must give the same program for ever, which `rand` does not promise.

use std::cell::Cell;

/// SplitMix64.
pub struct Rng(Cell<u64>);

impl Rng {
    /// One of a seed's independent streams.
    pub fn new(seed: u32, stream: u32) -> Self {
        Self(Cell::new(u64::from(seed) << 32 | u64::from(stream)))
    }

    pub fn below(&self, limit: u32) -> u32 {
        self.0.set(self.0.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mut bits = self.0.get();
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (bits >> 32) as u32 % limit
    }

    pub fn percent(&self, chance: u32) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&self, choices: &[T]) -> T {
        self.weighted(&choices.iter().map(|&choice| (1, choice)).collect::<Vec<_>>())
    }

    pub fn weighted<T: Copy>(&self, choices: &[(u32, T)]) -> T {
        let mut left = self.below(choices.iter().map(|(weight, _)| weight).sum());
        for &(weight, choice) in choices {
            if left < weight {
                return choice;
            }
            left -= weight;
        }
        unreachable!("the draw is below the sum of the weights")
    }
}
