//! What a profile, instrumented or sampled, says of a function's part in the program's time.

use tailor_llvm::Function;

use crate::context::Context;

/// About how much cost lies behind each count in a profile.
const COST_PER_COUNT: f64 = 8.0;

/// The share of the program's time that is worth a clone.
const NOTICEABLE: f64 = 0.005;

/// The share of the program's time that each unit of cost in one call of a function amounts to.
#[derive(Clone, Copy)]
pub struct Heat(f64);

impl Heat {
    /// `None` without a profile. A function that the profile lacks has no heat.
    pub fn of(cx: &Context, function: Function) -> Option<Self> {
        let total = cx.profile_total()?;
        Some(Self(function.entry_count().unwrap_or(0) as f64 / (total as f64 * COST_PER_COUNT)))
    }

    /// Whether the program would notice this much cost in each call.
    pub fn is_noticeable(self, cost: f64) -> bool {
        self.0 * cost >= NOTICEABLE
    }
}
