//! Answers the queries whose answer is certain in the function that asks.

use std::collections::HashSet;

use tailor_model::features::Knowledge;

use crate::family::Families;
use crate::pass::{Context, Pass, When};

pub const FOLD: Pass = Pass {
    name: "tailor-fold-queries",
    about: "Answer each CPU query that its function's target decides",
    when: When::Always,
    run,
};

fn run(cx: &Context) {
    let queries = super::declared(cx);
    let Some(machine) = (!queries.is_empty()).then(|| cx.machine()).flatten() else { return };
    let families = Families::of(cx, machine);
    let mut changed = HashSet::new();
    for (declaration, wanted) in queries {
        for call in declaration.call_sites() {
            let function = call.function();
            let present = super::assumed(cx, machine, function, wanted);
            let known = Knowledge { present, ..families.knowledge(machine, function) };
            if let Some(answer) = known.answer(wanted) {
                call.replace_and_simplify(call.ty().constant(answer.into()));
                changed.insert(function);
            }
        }
    }
    // Even at -O0, code behind a false query must not reach the back end.
    changed.into_iter().for_each(|function| function.remove_dead_blocks());
}
