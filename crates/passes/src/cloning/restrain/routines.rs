//! Keeps the vectorizers from calling a vector math library where versions would then differ, or
//! where its routine needs registers or instructions that the version lacks.

use tailor_llvm::{Builder, Function, Inst};

use crate::arch::Machine;
use crate::cloning::decide::routines::{is_strict, replaceable};
use crate::ir::{Facts, names, target};
use crate::pass::Context;

/// `is_widened` says that one of the body's loops has a width that its target did not choose.
pub fn hide<'m>(cx: &Context<'_, 'm>, machine: &Machine, body: Function<'m>, is_widened: bool) {
    // The routines for 256 bits use AVX2 and FMA, though AVX is enough for LLVM to choose them.
    let may_fault =
        machine.has(body, "avx") && !(machine.has(body, "avx2") && machine.has(body, "fma"));
    for call in replaceable(cx, body) {
        if is_strict(call) || is_widened || may_fault {
            call.set_callee(wrapper(call));
        }
    }
}

/// A function that only makes this call.
fn wrapper(call: Inst<'_>) -> Function<'_> {
    let caller = call.function();
    let wrapper = caller.module().add_function(names::SCALAR_ROUTINE.text, call.called_signature());
    wrapper.make_local();
    wrapper.add_fact(names::SETTLED);
    target::copy(wrapper, caller);
    wrapper.attributes().copy("uwtable", caller.attributes());
    wrapper.attributes().add("noinline");
    let builder = Builder::at_end(wrapper.add_block());
    let callee = call.callee().expect("a library function is called directly");
    builder.ret(Some(builder.call(callee, &wrapper.parameters()).into()));
    wrapper
}
