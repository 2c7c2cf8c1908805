//! Keeps a short loop of a clone from spending its time in the scalar remainder.
//!
//! With AVX, LLVM interleaves four vectors, so up to 31 or 63 iterations are left over where the
//! baseline leaves 7. That can make the clone the slower one.

use tailor_llvm::{Function, Loop};

use crate::ir::hints;
use crate::pass::Context;

/// A longer loop gains more from interleaving than it loses to the remainder.
const MAX_TRIPS: u32 = 512;

/// A multiple of this many iterations leaves no remainder, or one that is a vector loop.
const WIDEST_STEP: u32 = 64;

pub fn shorten<'m>(cx: &Context<'_, 'm>, version: Function<'m>) {
    for at in cx.host.analyze(version).loops().into_iter().filter(|&at| is_short_and_uneven(at)) {
        let mut own = at.hints();
        let chosen = [hints::INTERLEAVE, hints::VECTORIZE, hints::IS_VECTORIZED];
        if !chosen.iter().any(|start| hints::has(&own, start)) {
            own.push(hints::with_value(cx.module, hints::INTERLEAVE, 1));
            at.set_hints(&own);
        }
    }
}

fn is_short_and_uneven(at: Loop) -> bool {
    at.is_innermost()
        && at.max_trips().is_some_and(|trips| trips <= MAX_TRIPS && trips % WIDEST_STEP != 0)
}
