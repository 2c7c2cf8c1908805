//! Keeps a loop scalar whose dependence LLVM overlooks: each vector width would give another wrong result.

use tailor_llvm::{Loop, mixed_accesses};

use crate::ir::hints;
use crate::pass::{Context, Pass, When};

pub const OVERLAPS: Pass = Pass {
    name: "tailor-keep-overlaps-scalar",
    about: "Keep loops scalar in which a wide access reaches into the next iteration's",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    if cx.host.speed_level() == 0 {
        return;
    }
    for function in cx.module.definitions() {
        if function.blocks().nth(1).is_none() || mixed_accesses(function.insts()).is_empty() {
            continue;
        }
        let is_at_risk = |at: &Loop| at.is_innermost() && at.has_hidden_overlap();
        for at in cx.host.analyze(function).loops().into_iter().filter(is_at_risk) {
            let done = hints::with_value(cx.module, hints::IS_VECTORIZED, 1);
            at.set_hints(&[at.hints(), vec![done]].concat());
        }
    }
}
