//! Keeps an SSE2 clone and x87 code agreed on where floating-point values are passed.
//!
//! LLVM gives local functions its fast convention. On 32-bit x86 that uses vector registers in
//! a function that has SSE2, and the stack in one that does not.

use tailor_llvm::{CallingConvention, Function, Type};
use tailor_model::arch::x86::I386;

use crate::cloning::is_dispatcher;
use crate::context::Context;
use crate::pipeline::{Pass, When};

pub const PLAIN_CALLS: Pass = Pass {
    name: "tailor-plain-float-calls",
    about: "On 32-bit x86, pass floating-point values alike with and without SSE2",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let definitions = cx.module.definitions();
    if !definitions.iter().copied().any(is_dispatcher)
        || cx.machine().is_none_or(|machine| machine.arch.name != I386.name)
    {
        return;
    }
    let is_at_risk = |function: &Function| function.is_local() && has_float(function.signature());
    let at_risk: Vec<_> = definitions.into_iter().filter(is_at_risk).collect();
    for function in &at_risk {
        if function.calling_convention() == CallingConvention::FAST {
            function.set_calling_convention(CallingConvention::C);
            for call in function.call_sites() {
                call.set_calling_convention(CallingConvention::C);
            }
        }
    }
    // Link-time optimization must not change them back.
    cx.module.keep(&at_risk.iter().map(|function| **function).collect::<Vec<_>>());
}

fn has_float(ty: Type) -> bool {
    ty.is_float() || ty.parts().into_iter().any(has_float)
}
