//! Makes a call go straight to the version that dispatch would choose.

use tailor_llvm::{Function, Inst};

use crate::abi;
use crate::arch::Machine;
use crate::family::{Families, may_bypass};
use crate::pass::{Context, Pass, When};

pub const BIND: Pass = Pass {
    name: "tailor-bind",
    about: "Call a clone directly wherever the caller's target decides which",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let Some((families, machine)) = Families::any(cx) else { return };
    for call in families.all.iter().flat_map(|family| family.entry.call_sites()) {
        if let Some(body) = certain_callee(machine, &families, call) {
            call.set_callee(body);
        }
    }
}

/// The body that a call of a dispatcher will reach, if that is certain and it can be called directly.
pub fn certain_callee<'m>(
    machine: &Machine,
    families: &Families<'m>,
    call: Inst<'m>,
) -> Option<Function<'m>> {
    let family = families.with_entry(call.callee()?)?;
    if !family.is_dispatched() || !may_bypass(family.entry) || abi::is_wide_call(machine, call) {
        return None;
    }
    family.choice(&families.knowledge(machine, call.function()))
}
