//! Forbids the inlining that would lose a function's options.
//!
//! LLVM already inlines only a callee whose features the caller has.

use std::cell::LazyCell;

use tailor_llvm::Function;
use tailor_model::function_options::Origin;
use tailor_model::function_options::optimization::Settings;

use super::bodies::looping;
use super::file::File;
use super::levels::file_level;
use crate::ir::{Facts, is_marked, names, settings, target};
use crate::pass::Context;

pub fn restrict(cx: &Context, file: &File) {
    let (level, looping) = (file_level(cx), LazyCell::new(|| looping(cx)));
    for callee in cx.module.definitions() {
        let own = settings::of(callee);
        let has_target = callee.has_fact(names::OWN_TARGET)
            && callee.fact(names::GIVEN_TARGET).is_none_or(|origin| origin != Origin::Borrowed);
        if (own.is_none() && !has_target) || callee.attributes().has("alwaysinline") {
            continue;
        }
        let loop_plan = |settings: Option<Settings>| settings.unwrap_or_default().loop_plan(level);
        let own_plan = loop_plan(own);
        let plan_matters = own_plan != loop_plan(None) && looping.contains(&callee);
        for call in
            callee.call_sites().into_iter().filter(|call| !call.attributes().has("alwaysinline"))
        {
            let caller = call.function();
            let loses_plan = plan_matters && loop_plan(settings::of(caller)) != own_plan;
            if loses_plan || (has_target && loses_target(file, caller, callee)) {
                call.attributes().add("noinline");
            }
        }
    }
}

/// Whether a generic caller could inline a function whose options take something away from it.
fn loses_target(file: &File, caller: Function, callee: Function) -> bool {
    let refused = target::listed(caller, '-');
    let refuses_more = target::listed(callee, '-').iter().any(|name| !refused.contains(name));
    let is_generic =
        file.is_plain(caller) && !caller.has_fact(names::OWN_TARGET) && !is_marked(caller);
    let differs = target::tuning(caller) != target::tuning(callee) || !file.can_run(callee, caller);
    file.can_run(caller, callee) && (refuses_more || (is_generic && differs))
}
