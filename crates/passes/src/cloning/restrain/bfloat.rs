//! Keeps x86's instruction for rounding to `bfloat` out of clones. It flushes subnormal numbers
//! to zero, and the baseline's library call does not.

use tailor_llvm::{Function, Inst, TypeKind};
use tailor_model::features::FeatureSet;

use crate::arch::Machine;
use crate::ir::target;

const FEATURES: [&str; 2] = ["avx512bf16", "avxneconvert"];

pub fn keep_rounding(machine: &Machine, version: Function, baseline: FeatureSet) {
    let gained = machine.arch.set_of(FEATURES) & (machine.features_of(version) - baseline);
    let is_bfloat = |inst: Inst| inst.ty().scalar().kind() == TypeKind::LLVMBFloatTypeKind;
    // Code that a query guards has asked for these instructions, and cannot do without them.
    let needs_them = |call: Inst| {
        call.intrinsic_name().is_some_and(|name| {
            name.starts_with("llvm.x86.")
                && ["bf16", "avx10", "vcvtne", "vbcstne"].iter().any(|part| name.contains(part))
        })
    };
    if !gained.is_empty() && version.insts().any(is_bfloat) && !version.calls().any(needs_them) {
        target::append(version, '-', machine.arch.names(gained));
    }
}
