//! Floating-point formats, and the flags and attributes that loosen arithmetic.

use tailor_llvm::{Function, Inst, Slot, Type, TypeKind};
use tailor_model::fp::{FastMath, Format};

/// The format of a floating-point type, or of a vector's lanes.
pub fn format(ty: Type) -> Option<Format> {
    Some(match ty.scalar().kind() {
        TypeKind::LLVMHalfTypeKind => Format::Half,
        TypeKind::LLVMBFloatTypeKind => Format::BFloat,
        TypeKind::LLVMFloatTypeKind => Format::Float,
        TypeKind::LLVMDoubleTypeKind => Format::Double,
        TypeKind::LLVMX86_FP80TypeKind => Format::X87,
        TypeKind::LLVMFP128TypeKind => Format::Quad,
        TypeKind::LLVMPPC_FP128TypeKind => Format::DoubleDouble,
        _ => return None,
    })
}

pub fn flags_of(inst: Inst) -> FastMath {
    FastMath::from_bits_retain(inst.fast_math_bits().unwrap_or(0))
}

/// Replaces the flags, if this instruction can have any.
pub fn set_flags(inst: Inst, flags: FastMath) {
    inst.set_fast_math_bits(flags.bits());
}

/// Says whether the instruction had any of them.
pub fn drop_flags(inst: Inst, dropped: FastMath) -> bool {
    let flags = flags_of(inst);
    set_flags(inst, flags - dropped);
    flags.intersects(dropped)
}

/// Drops the attributes by which the back end takes these flags for a whole function.
/// Says whether it had any.
pub fn drop_function_flags(function: Function, dropped: FastMath) -> bool {
    let attributes = [
        (FastMath::NNAN, "no-nans-fp-math"),
        (FastMath::NINF, "no-infs-fp-math"),
        (FastMath::NSZ, "no-signed-zeros-fp-math"),
        (FastMath::AFN, "approx-func-fp-math"),
        (FastMath::REASSOC, "unsafe-fp-math"),
    ];
    let had = attributes
        .into_iter()
        .filter(|&(flag, name)| dropped.contains(flag) && function.attributes().has(name));
    had.map(|(_, name)| function.attributes().remove(name)).count() > 0
}

/// Clang promises from the command line alone that no parameter or result is a NaN or infinite.
pub fn admit_any_in_function(function: Function) {
    Slot::of_signature(function.parameters().len())
        .for_each(|slot| function.attributes_of(slot).remove("nofpclass"));
}

/// The same promise stands on each call.
pub fn admit_any_in_call(call: Inst) {
    Slot::of_signature(call.arguments().len())
        .for_each(|slot| call.attributes_of(slot).remove("nofpclass"));
}
