//! Keeps frames with RISC-V's vectors readable to the baseline's unwinder.
//!
//! Such a frame's size depends on the vector length, and libgcc 12 aborts on the register that holds
//! it. With a frame pointer, the unwind tables need not name that register.

use tailor_model::arch::Isa;

use crate::pass::Context;

pub fn keep_frame_pointers(cx: &Context) {
    let found = (cx.platform().triple.isa == Isa::RiscV64).then(|| cx.machine()).flatten();
    let Some(machine) = found.filter(|machine| !machine.has_vectors(cx.baseline(machine))) else {
        return;
    };
    for function in cx.module.definitions() {
        let has_one = function.attributes().text("frame-pointer").is_some_and(|kind| kind == "all");
        if !has_one && machine.has_vectors(machine.features_of(function)) {
            function.attributes().set("frame-pointer", "non-leaf");
        }
    }
}
