//! What a profile, instrumented or sampled, says of a function's part in the program's time.

use tailor_llvm::Function;

use crate::pass::Context;

/// About how much cost lies behind each count in a profile.
const COST_PER_COUNT: f64 = 8.0;

/// About how many instructions a program has for each counter in its profile.
const SIZE_PER_COUNTER: f64 = 12.0;

/// No program counts as smaller than this many instructions: start-up code and padding weigh as much.
const MIN_PROGRAM_SIZE: f64 = 4000.0;

/// The share of the program's time that is worth a clone, however small.
const NOTICEABLE: f64 = 0.005;

/// The further share that a clone must save for each share that it adds to the program's code.
const TIME_FOR_SIZE: f64 = 0.25;

#[derive(Clone, Copy)]
pub struct Heat {
    /// The share of the program's time that each unit of cost in one call amounts to.
    per_cost: f64,
    program_size: f64,
}

impl Heat {
    /// `None` without a profile. A function that the profile lacks has no heat.
    pub fn of(cx: &Context, function: Function) -> Option<Self> {
        let (profile, calls) = (cx.profile()?, function.entry_count().unwrap_or(0));
        Some(Self {
            per_cost: calls as f64 / (profile.total as f64 * COST_PER_COUNT),
            program_size: (f64::from(profile.counters) * SIZE_PER_COUNTER).max(MIN_PROGRAM_SIZE),
        })
    }

    /// Whether saving this much cost in each call pays for a clone of this many instructions.
    pub fn pays(self, saved: f64, size: f64) -> bool {
        self.per_cost * saved >= NOTICEABLE + TIME_FOR_SIZE * size / self.program_size
    }
}
