//! Keeps an SSE2 clone and x87 code agreed on where floating-point values are passed.
//!
//! LLVM gives local functions its fast convention. On 32-bit x86 that uses vector registers in
//! a function that has SSE2, and the stack in one that does not.

use tailor_llvm::plugin::Phase;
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
    let machine = definitions.iter().copied().any(is_dispatcher).then(|| cx.machine()).flatten();
    let Some(machine) = machine.filter(|machine| machine.arch.name == I386.name) else { return };
    let goes_to_link = matches!(cx.host.phase(), Phase::BeforeThinLink | Phase::BeforeFullLink);
    // Link-time optimization may make any function local.
    let is_at_risk = |function: &Function| {
        (function.is_local() || goes_to_link)
            && !function.name_starts_with("llvm.")
            && function.is_used()
            && has_float(function.signature())
    };
    let at_risk: Vec<_> = cx.module.functions().into_iter().filter(is_at_risk).collect();
    for function in &at_risk {
        if function.is_local() && function.calling_convention() == CallingConvention::FAST {
            function.set_calling_convention(CallingConvention::C);
            for call in function.call_sites() {
                call.set_calling_convention(CallingConvention::C);
            }
        }
    }
    if goes_to_link {
        // LLVM leaves the convention of a function alone if its address is taken.
        cx.module.keep(&at_risk.iter().map(|function| **function).collect::<Vec<_>>());
        // Another file's code would bring its fast calls along.
        let has_sse2 =
            |function: &Function| machine.features_of(*function).contains(I386.set_of(["sse2"]));
        for call in definitions.into_iter().filter(has_sse2).flat_map(Function::calls) {
            if call.intrinsic_name().is_none() {
                call.attributes().add("noinline");
            }
        }
    }
}

fn has_float(ty: Type) -> bool {
    ty.is_float() || ty.parts().into_iter().any(has_float)
}
