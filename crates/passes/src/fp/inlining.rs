//! Helps a function that rounds by a mode share its caller's switches.

use tailor_llvm::{Function, Inst, Linkage, Module};

use super::{calls, carrier, is_optimizable};
use crate::pass::Context;

/// On a call, this raises LLVM's threshold for inlining the function that holds the call.
const BONUS: &str = "call-threshold-bonus";
/// Two switches take about as long as two hundred instructions, and LLVM prices one of those at 5.
const FOR_SWITCHES: &str = "1000";
/// Arithmetic that reads the mode keeps a call in its place: in its loop, and apart from an equal call.
const FOR_DYNAMIC: &str = "400";
const FEWEST_DYNAMIC: usize = 8;

fn has_static_mode(call: Inst) -> bool {
    carrier::read(call)
        .is_some_and(|operation| operation.rounds() && operation.env.mode_to_establish().is_some())
}

/// Gives the bonus to the first call that earns it, and takes it from those that were inlined with one.
pub fn encourage<'m>(cx: &Context<'_, 'm>, function: Function<'m>) -> bool {
    if !is_optimizable(function) || cx.host.speed_level() < 2 || cx.size_level() > 0 {
        return false;
    }
    let sets_mode =
        |call: Inst| calls::external_name(call).is_some_and(|name| name == "fesetround");
    let is_dynamic = |&call: &Inst| carrier::is_carrier(call) && call.hidden_access().reads();
    let ours: Vec<Inst> =
        function.calls().filter(|&call| carrier::is_carrier(call) || sets_mode(call)).collect();
    ours.iter().for_each(|call| call.attributes().remove(BONUS));
    let bonus = if ours.iter().any(|&call| has_static_mode(call) || sets_mode(call)) {
        FOR_SWITCHES
    } else if ours.iter().copied().filter(is_dynamic).count() >= FEWEST_DYNAMIC {
        FOR_DYNAMIC
    } else {
        return false;
    };
    // The inliner stops counting at its threshold, so the bonus must come early. A loop pays for its own switches.
    if cx.host.analyze(function).loops().is_empty() {
        ours[0].attributes().set(BONUS, bonus);
    }
    false
}

/// Gives the callers of an inline function that was not inlined a local copy, which they can enter in its mode.
/// One with a record of clones must stay the only one, and one that calls others switches anyway.
pub fn localize(module: Module) {
    for function in module.definitions() {
        if function.linkage() == Linkage::LLVMLinkOnceODRLinkage
            && is_optimizable(function)
            && !function.is_address_taken()
            && !function.has_address_taken_block()
            && function.metadata("pcsections").is_none()
            && function.calls().any(has_static_mode)
            && function.calls().all(|call| call.callee().is_some_and(Function::is_llvms))
        {
            let (sites, copy) = (function.call_sites(), function.duplicate());
            copy.set_name(&format!("{}.local", function.name()));
            copy.make_local();
            sites.into_iter().for_each(|call| call.set_callee(copy));
        }
    }
}
