//! Keeps clones and baseline code agreed on how values are passed, where LLVM does not.
//!
//! LLVM rewrites the conventions of local functions. What it makes of them depends on one feature:
//! on 32-bit x86 it passes floating-point values in vector registers if there is SSE2, and on RISC-V
//! vectors if there is V. Its inliner then moves such calls into functions that differ in that feature.

use tailor_llvm::{CallingConvention, Function};

use crate::ir::is_dispatcher;
use crate::pass::{Context, Pass, When};

pub const PLAIN_CALLS: Pass = Pass {
    name: "tailor-plain-calls",
    about: "Keep LLVM's own calling conventions from crossing between clones and baseline code",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    let definitions = cx.module.definitions();
    let dispatchers: Vec<_> =
        definitions.iter().copied().filter(|&found| is_dispatcher(found)).collect();
    let Some(machine) = (!dispatchers.is_empty()).then(|| cx.machine()).flatten() else { return };
    let feature = machine.arch.set_of(machine.arch.convention_feature);
    let has_feature = |function: &Function| machine.features_of(*function).contains(feature);
    if dispatchers.iter().all(has_feature) {
        return;
    }
    let goes_to_link = cx.host.phase().precedes_link();
    if goes_to_link {
        // No pass of ours will see the calls that inlining brings along there.
        let calls = definitions.into_iter().filter(has_feature).flat_map(Function::calls);
        for call in calls.filter(|call| call.intrinsic_name().is_none()) {
            call.attributes().remove("alwaysinline");
            call.attributes().add("noinline");
        }
    }
    // Calls that pass vectors have adapters, but those that pass scalars do not.
    if machine.arch.has_x87_baseline {
        pass_floats_plainly(cx, goes_to_link);
    }
}

fn pass_floats_plainly(cx: &Context, goes_to_link: bool) {
    let passes_floats = |function: &Function| {
        !function.is_llvms() && function.is_used() && function.signature().holds_float()
    };
    let functions: Vec<_> = cx.module.functions().into_iter().filter(passes_floats).collect();
    for function in functions.iter().filter(|function| function.is_local()) {
        if function.calling_convention() == CallingConvention::FAST {
            function.set_calling_convention(CallingConvention::C);
            for call in function.call_sites() {
                call.set_calling_convention(CallingConvention::C);
            }
        }
    }
    if goes_to_link {
        // Any function may become local there. One whose address is taken keeps its convention.
        cx.module.keep(&functions.iter().map(|function| **function).collect::<Vec<_>>());
    }
}
