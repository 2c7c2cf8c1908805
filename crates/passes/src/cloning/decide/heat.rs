//! What a profile, instrumented or sampled, says of a function's part in the program's time.

use tailor_llvm::{Analysis, Function, Loop};

use crate::ir::weights;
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

/// Code that is estimated to be entered fewer times than this was never entered.
const MIN_ENTRIES: f64 = 0.01;

#[derive(Clone, Copy)]
pub struct Heat {
    /// The share of the program's time that each unit of cost in one call amounts to.
    per_cost: f64,
    program_size: f64,
}

impl Heat {
    /// `None` if no profile counted the function. Sampling watches all code, so what it lacks has no heat.
    pub fn of(cx: &Context, function: Function) -> Option<Self> {
        let profile = cx.profile()?;
        let calls = function.entry_count().or(profile.is_sampled.then_some(0))?;
        Some(Self {
            per_cost: calls as f64 / (profile.total as f64 * COST_PER_COUNT),
            program_size: (f64::from(profile.counters) * SIZE_PER_COUNTER).max(MIN_PROGRAM_SIZE),
        })
    }

    /// The same for each time that a loop is entered. `None` also for uncounted code that was
    /// inlined into a place that runs.
    pub fn of_loop<'m>(cx: &Context, analysis: &Analysis<'m>, at: Loop<'_, 'm>) -> Option<Self> {
        let function = at.header().function();
        let (heat, entries) = (Self::of(cx, function)?, analysis.frequency(at.preheader()?));
        let runs = entries * function.entry_count().unwrap_or(0) as f64 >= MIN_ENTRIES;
        let is_uncounted = runs && !cx.profile()?.is_sampled && !is_counted(at);
        (!is_uncounted).then_some(Self { per_cost: heat.per_cost * entries, ..heat })
    }

    /// Whether saving this much cost in each call pays for a clone of this many instructions.
    pub fn pays(self, saved: f64, size: f64) -> bool {
        self.per_cost * saved >= NOTICEABLE + TIME_FOR_SIZE * size / self.program_size
    }
}

fn is_counted(at: Loop) -> bool {
    at.blocks().into_iter().filter_map(|block| block.terminator()).any(weights::are_counted)
}

/// How many iterations the profile saw for each entry.
pub fn counted_trips<'m>(cx: &Context, analysis: &Analysis<'m>, at: Loop<'_, 'm>) -> Option<f64> {
    let entries = analysis.frequency(at.preheader()?).max(f64::MIN_POSITIVE);
    (cx.profile().is_some() && is_counted(at)).then(|| analysis.frequency(at.header()) / entries)
}
