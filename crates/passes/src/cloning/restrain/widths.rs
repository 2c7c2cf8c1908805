//! Gives each loop whose result depends on its vector width one shape in every version.

use tailor_llvm::Function;

use crate::cloning::decide::reordering::{depends_on_width, is_suspect, licenses};
use crate::ir::hints;
use crate::pass::Context;

/// The most lanes for which LLVM adds no second, target-dependent vector loop for the remainder.
const FIXED_WIDTH: u64 = 8;

/// Without `has_vectors`, the baseline cannot be vectorized, and so no version is.
/// Returns whether a loop was given several lanes.
pub fn fix<'m>(cx: &Context<'_, 'm>, function: Function<'m>, has_vectors: bool) -> bool {
    if !is_suspect(cx, function) {
        return false;
    }
    let mut is_widened = false;
    for at in cx.host.analyze(function).loops().into_iter().filter(|&at| depends_on_width(at)) {
        let mut own = at.hints();
        // A loop without a pragma is kept scalar: one of ours would license more than LLVM may do.
        let limit = if licenses(&own) && has_vectors { FIXED_WIDTH } else { 1 };
        let asked = hints::value(&own, hints::WIDTH).filter(|&width| width != 0);
        let width = asked.map_or(limit, |width| width.min(limit));
        is_widened |= width > 1;
        let fixed = [
            (hints::ENABLE, (width > 1).into()),
            (hints::WIDTH, width),
            (hints::INTERLEAVE, 1),
            (hints::SCALABLE, 0),
            (hints::PREDICATE, 0),
        ];
        hints::remove(&mut own, &fixed.map(|(name, _)| name));
        own.extend(fixed.map(|(name, value)| hints::with_value(cx.module, name, value)));
        at.set_hints(&own);
    }
    is_widened
}
