//! Inlines marked clones into the versions that have come to call them since LLVM's inliner ran.

use tailor_llvm::Function;
use tailor_llvm::pass::Hook;

use super::bind;
use crate::arch::Machine;
use crate::family::Families;
use crate::pass::{Context, Pass, When};

pub const INLINE: Pass = Pass {
    name: "tailor-inline",
    about: "Inline clones into the clones that call them",
    when: When::Finishing,
    run,
};

/// Brings inlined code to the state in which the vectorizer expects it.
const CLEAN_UP: &str = "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,\
    loop-mssa(licm,loop-rotate,licm),loop(indvars),gvn,instcombine<no-verify-fixpoint>,simplifycfg";

fn run(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for mut family in families.all.iter().cloned() {
        let mut lower = Vec::new();
        for version in family.versions.iter_mut().rev() {
            let inlined = inline_into(cx, machine, &families, version.function);
            // The cost model cannot see a call that is gone.
            version.is_pinned |= inlined.iter().any(|callee| !lower.contains(callee));
            lower = inlined;
        }
        if family.is_dispatched() {
            inline_into(cx, machine, &families, family.fallback);
        }
        family.save();
    }
}

/// Returns the functions that it inlined.
pub fn inline_into<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    families: &Families<'m>,
    caller: Function<'m>,
) -> Vec<Function<'m>> {
    let mut inlined = Vec::new();
    for call in caller.calls().collect::<Vec<_>>() {
        let Some(callee) = bind::certain_callee(machine, families, call) else { continue };
        call.set_callee(callee);
        if cx.host.is_worth_inlining(call) && call.inline() {
            inlined.push(callee);
        }
    }
    if !inlined.is_empty() {
        cx.run_stage(Hook::AfterInlining, caller);
        cx.run(caller, CLEAN_UP);
    }
    inlined
}
