//! Keeps from the back ends the forms of `llvm.ldexp` that they get wrong above the baseline:
//! those on 16-bit types, and vectors that must be split.

use tailor_llvm::{Builder, Inst, Module, Opcode, Slot, Value};
use tailor_model::fp::Format;

use crate::ir::float::format;
use crate::ir::is_raised;
use crate::pass::{Context, Pass, When};

pub const SCALING: Pass = Pass {
    name: "tailor-promote-ldexp",
    about: "Compute ldexp on 16-bit types in float, as the baseline's back end does",
    when: When::Finishing,
    run: promote,
};

fn calls(module: Module<'_>) -> Vec<Inst<'_>> {
    let declared = module.functions().into_iter();
    let forms = declared.filter(|it| it.intrinsic_name() == Some("llvm.ldexp"));
    forms.flat_map(|it| it.call_sites()).collect()
}

fn promote(cx: &Context) {
    let is_narrow = |call: &Inst| cx.module.bits_of(call.ty().scalar()) == Some(16);
    for call in calls(cx.module).into_iter().filter(is_narrow) {
        let (builder, wide) = (Builder::before(call), call.ty().with_scalar(cx.module.float()));
        let operand = builder.cast(Opcode::LLVMFPExt, call.operand(0), wide);
        let intrinsic = cx.module.intrinsic("llvm.ldexp", &[wide, call.operand(1).ty()]);
        let scaled = builder.call(intrinsic.expect("LLVM has ldexp"), &[operand, call.operand(1)]);
        call.replace_with(builder.cast(Opcode::LLVMFPTrunc, *scaled, call.ty()));
    }
}

/// Calls the library for each lane, as the baseline does. A link may inline any function into a
/// clone, and vectorize it there.
pub fn call_library<'m>(cx: &Context<'_, 'm>) {
    let is_due = |call: &Inst| cx.host.phase().precedes_link() || is_raised(call.function());
    for call in calls(cx.module).into_iter().filter(is_due) {
        let (ty, int) = (call.ty().scalar(), cx.module.int(32));
        let name = match format(ty) {
            _ if call.ty().is_scalable() || call.operand(1).ty().scalar() != int => continue,
            Some(Format::Float) => "ldexpf",
            Some(Format::Double) => "ldexp",
            _ => continue,
        };
        let (builder, signature) = (Builder::before(call), ty.function(&[ty, int]));
        let declare = || cx.module.add_function(name, signature);
        let library = cx.module.function(name).unwrap_or_else(declare);
        let scale = |operands: [Value<'m>; 2]| {
            let made = builder.call_value(signature, library.into(), &operands);
            ["nobuiltin", "nounwind"].into_iter().for_each(|it| made.attributes().add(it));
            made.attributes_of(Slot::Parameter(1)).add("signext");
            *made
        };
        let operands = [call.operand(0), call.operand(1)];
        call.replace_with(match call.ty().fixed_lanes() {
            None => scale(operands),
            Some(lanes) => (0..lanes).fold(call.ty().poison(), |whole, lane| {
                builder.set_lane(whole, lane, scale(operands.map(|it| builder.get_lane(it, lane))))
            }),
        });
    }
}
