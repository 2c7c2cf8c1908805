//! Rewrites the vector operations that LLVM 22 miscompiles, or cannot compile, for SVE and RISC-V's vectors.

use tailor_llvm::{Builder, Inst, Opcode, Value};

use crate::fp::number;
use crate::pass::Context;

pub fn avoid_faults(cx: &Context) {
    let is_suspect = |name: &str| {
        ["llvm.experimental.cttz.elts.", "llvm.canonicalize."].iter().any(|it| name.starts_with(it))
    };
    for intrinsic in cx.module.functions().into_iter().filter(|it| is_suspect(&it.name())) {
        let Some(machine) = cx.machine() else { return };
        let Some(feature) = machine.arch.scalable_feature else { return };
        let calls = intrinsic.users().into_iter().filter_map(Value::as_inst);
        for call in calls.filter(|call| machine.has(call.function(), feature)) {
            let sound = match call.intrinsic_name() {
                Some("llvm.canonicalize") => times_one(call),
                _ => first_lane(call),
            };
            if let Some(sound) = sound {
                call.replace_uses_with(sound);
                call.erase();
            }
        }
    }
}

/// Neither back end selects this for a vector.
fn times_one(canonicalize: Inst) -> Option<Value> {
    let (ty, builder) = (canonicalize.ty(), Builder::before(canonicalize));
    let one = number(ty, 1.0).filter(|_| ty.is_vector())?;
    let fence = canonicalize.function().module().intrinsic("llvm.arithmetic.fence", &[ty])?;
    Some(builder.binary(Opcode::LLVMFMul, canonicalize.operand(0), *builder.call(fence, &[one])))
}

/// Where no lane of a fixed vector is set, SVE's code counts those of the whole register.
/// The vectorizer finds the last value of a loop, and the place of an early exit, this way.
fn first_lane(count: Inst) -> Option<Value> {
    let (module, builder, mask) =
        (count.function().module(), Builder::before(count), count.operand(0));
    let (lanes, width) = (mask.ty().fixed_lanes()?, count.ty().int_bits()?);
    (mask.ty().scalar().int_bits() == Some(1) && lanes < width).then_some(())?;
    let bits = builder.cast(Opcode::LLVMBitCast, mask, module.int(lanes));
    let bits = builder.cast(Opcode::LLVMZExt, bits, count.ty());
    let ended = builder.binary(Opcode::LLVMOr, bits, count.ty().constant(1 << lanes));
    let zeros = module.intrinsic("llvm.cttz", &[count.ty()])?;
    Some(*builder.call(zeros, &[ended, module.int(1).constant(1)]))
}
