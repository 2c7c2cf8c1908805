//! Settles which multiply-adds are fused, before anything is cloned or folded.
//!
//! `llvm.fmuladd` fuses wherever the target can, and always when it is folded. Left alone, it
//! would round differently in a clone with FMA than in a baseline without. So it is split in
//! every function that cannot fuse it, cloned or not: any of them may be inlined into a clone.

use tailor_llvm::{Builder, Inst, Opcode, TypeKind};

use crate::context::Context;
use crate::machine::Machine;
use crate::pipeline::{Pass, When};

pub const SPLIT: Pass = Pass {
    name: "tailor-split-fmuladd",
    about: "Unfuse each multiply-add that its function's own target cannot fuse",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    for declaration in cx.module.functions() {
        if declaration.intrinsic_name() == Some("llvm.fmuladd")
            && let Some(machine) = cx.machine()
        {
            declaration
                .call_sites()
                .into_iter()
                .filter(|&call| !is_fused(machine, call))
                .for_each(split);
        }
    }
}

fn is_fused(machine: &Machine, call: Inst) -> bool {
    let features = machine.tables.enabled_in(call.function());
    // Whether other types fuse depends on features that a clone may add.
    matches!(call.ty().scalar().kind(), TypeKind::LLVMFloatTypeKind | TypeKind::LLVMDoubleTypeKind)
        && machine.arch.fusing_features.iter().any(|&name| features.contains(name))
}

fn split(call: Inst) {
    let builder = Builder::before(call);
    let product = builder.binary(Opcode::LLVMFMul, call.operand(0), call.operand(1));
    let sum = builder.binary(Opcode::LLVMFAdd, product, call.operand(2));
    for inst in [product, sum].into_iter().filter_map(|value| value.as_inst()) {
        inst.copy_fast_math_flags(call);
    }
    call.replace_with(sum);
}
