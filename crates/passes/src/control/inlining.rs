//! Forbids the inlining that would lose a function's options.
//!
//! LLVM already inlines only a callee whose features the caller has.

use std::cell::LazyCell;

use tailor_llvm::Function;
use tailor_model::control::optimization::Settings;

use super::bodies::looping;
use super::facts::{self, OWN_TARGET, Origin};
use super::file::{File, flags};
use super::levels::file_level;
use crate::cloning::MARKS;
use crate::context::Context;

pub fn restrict(cx: &Context, file: &File) {
    let (level, looping) = (file_level(cx), LazyCell::new(|| looping(cx)));
    for callee in cx.module.definitions() {
        let settings = facts::settings(callee);
        let has_target = callee.attributes().has(OWN_TARGET)
            && Origin::of(callee).is_none_or(|origin| origin != Origin::Borrowed);
        if (settings.is_none() && !has_target) || callee.attributes().has("alwaysinline") {
            continue;
        }
        let loop_plan = |settings: Option<Settings>| settings.unwrap_or_default().loop_plan(level);
        let own_plan = loop_plan(settings);
        let plan_matters = own_plan != loop_plan(None) && looping.contains(&callee);
        for call in
            callee.call_sites().into_iter().filter(|call| !call.attributes().has("alwaysinline"))
        {
            let caller = call.function();
            let loses_plan = plan_matters && loop_plan(facts::settings(caller)) != own_plan;
            if loses_plan || (has_target && loses_target(file, caller, callee)) {
                call.attributes().add("noinline");
            }
        }
    }
}

/// Whether a generic caller could inline a function whose options take something away from it.
fn loses_target(file: &File, caller: Function, callee: Function) -> bool {
    let is_marked = MARKS.iter().any(|mark| caller.attributes().has(mark));
    let refused = flags(caller, '-');
    let refuses_more = flags(callee, '-').iter().any(|name| !refused.contains(name));
    let is_generic = file.is_plain(caller) && !caller.attributes().has(OWN_TARGET) && !is_marked;
    let tuning = |function: Function| function.attributes().text("tune-cpu");
    let differs = tuning(caller) != tuning(callee) || !file.can_run(callee, caller);
    file.can_run(caller, callee) && (refuses_more || (is_generic && differs))
}
