//! Gives a conversion from floating point one result when its value is out of the integer's range.
//!
//! C leaves that undefined, yet programs store negative samples in unsigned types. LLVM picks other
//! instructions for each target and width, which wrap, saturate or give a fixed value. Here, each
//! conversion is spelled by those whose result is the same in every lane at every level.

use tailor_llvm::{Builder, Function, Inst, Opcode, RealPredicate, Type, Value};
use tailor_model::arch::Isa;
use tailor_model::fp::Format;

use crate::arch::Machine;
use crate::ir::float::format;
use crate::pass::Context;

/// Without `at_any_cost`, only what makes no code slower is done.
pub fn settle<'m>(
    cx: &Context<'_, 'm>,
    machine: &Machine,
    function: Function<'m>,
    at_any_cost: bool,
) {
    for inst in function.insts().collect::<Vec<_>>() {
        let is_signed = match inst.opcode() {
            Opcode::LLVMFPToSI => true,
            Opcode::LLVMFPToUI => false,
            _ => continue,
        };
        let (builder, is_vector) = (Builder::before(inst), inst.ty().is_vector());
        let (bits, isa) = (inst.ty().scalar().int_bits().unwrap_or(0), machine.arch.isa);
        let (value, format) = match (inst.operand(0), format(inst.operand(0).ty())) {
            (value, Some(format @ (Format::Float | Format::Double))) => (value, format),
            // The baselines convert a half by way of a float.
            (value, Some(Format::Half)) if at_any_cost && bits <= 64 => {
                let floats = value.ty().with_scalar(cx.module.float());
                let wider = builder.cast(Opcode::LLVMFPExt, value, floats);
                inst.set_operand(0, wider);
                (wider, Format::Float)
            }
            _ => continue,
        };
        let to = Conversion { builder, inst, format };
        // In lanes of 64 bits, Arm converts to that width and wraps, where its scalar instruction saturates.
        let may_have_wide_lanes = match format {
            _ if cx.host.phase().precedes_link() => at_any_cost || format == Format::Double,
            Format::Double => is_vector,
            _ => inst.ty().is_scalable() && inst.ty().lanes() < Some(4),
        };
        let wraps_in_vectors = isa == Isa::AArch64 && may_have_wide_lanes;
        let result = match (bits, isa) {
            (2..32, _) if wraps_in_vectors => to.narrowed(to.saturated(value, true)),
            (2..32, _) => to.narrowed(to.signed(value, 32)),
            (32, _) if wraps_in_vectors => to.saturated(value, is_signed),
            (33..64, _) => to.narrowed(to.signed(value, 64)),
            _ if is_signed || !at_any_cost => continue,
            (32, Isa::X86_64)
                if is_vector && format == Format::Float && !machine.has(function, "avx512dq") =>
            {
                to.in_two_parts(value)
            }
            (32, Isa::X86_64) => to.narrowed(to.signed(value, 64)),
            (64, Isa::X86_64) => to.in_two_ranges(value),
            _ => continue,
        };
        inst.replace_with(result);
    }
}

struct Conversion<'m> {
    builder: Builder<'m>,
    inst: Inst<'m>,
    format: Format,
}

impl<'m> Conversion<'m> {
    fn integers(&self, bits: u32) -> Type<'m> {
        self.inst.ty().with_scalar(self.inst.function().module().int(bits))
    }

    /// Two to this power, in every lane.
    fn power(&self, exponent: i32) -> Value<'m> {
        let bits = match self.format {
            Format::Float => 2_f32.powi(exponent).to_bits().into(),
            _ => 2_f64.powi(exponent).to_bits().into(),
        };
        self.inst.operand(0).ty().of_bits(bits)
    }

    fn call(&self, name: &str, types: &[Type<'m>], value: Value<'m>) -> Value<'m> {
        let intrinsic = self.inst.function().module().intrinsic(name, types).expect("LLVM has it");
        self.builder.call(intrinsic, &[value]).into()
    }

    /// Whatever the hardware gives. Frozen, nothing can be assumed of it.
    fn signed(&self, value: Value<'m>, bits: u32) -> Value<'m> {
        self.builder.freeze(self.builder.cast(Opcode::LLVMFPToSI, value, self.integers(bits)))
    }

    fn saturated(&self, value: Value<'m>, is_signed: bool) -> Value<'m> {
        let name = if is_signed { "llvm.fptosi.sat" } else { "llvm.fptoui.sat" };
        self.call(name, &[self.integers(32), value.ty()], value)
    }

    fn narrowed(&self, wide: Value<'m>) -> Value<'m> {
        self.builder.cast(Opcode::LLVMTrunc, wide, self.inst.ty())
    }

    /// The low half of a conversion to 64 bits, from two conversions to 32. Every step is exact.
    fn in_two_parts(&self, value: Value<'m>) -> Value<'m> {
        let build = |opcode, left, right| self.builder.binary(opcode, left, right);
        let high = self.signed(build(Opcode::LLVMFMul, value, self.power(-31)), 32);
        let whole = self.builder.cast(Opcode::LLVMSIToFP, high, value.ty());
        let rest = build(Opcode::LLVMFSub, value, build(Opcode::LLVMFMul, whole, self.power(31)));
        let top = build(Opcode::LLVMShl, high, high.ty().of_bits(31));
        let sum = build(Opcode::LLVMAdd, self.signed(rest, 32), top);
        // The low half is zero for all larger floats, and for what overflows 64 bits.
        let size = self.call("llvm.fabs", &[value.ty()], value);
        let fits =
            self.builder.compare_floats(RealPredicate::LLVMRealOLT as u8, size, self.power(62));
        self.builder.select(fits, sum, sum.ty().zero())
    }

    /// The baseline's way to an unsigned 64-bit integer: where the signed conversion overflows or is
    /// negative, it adds the bits of the same for the value less 2^63.
    fn in_two_ranges(&self, value: Value<'m>) -> Value<'m> {
        let build = |opcode, left, right| self.builder.binary(opcode, left, right);
        let small = self.signed(value, 64);
        let large = self.signed(build(Opcode::LLVMFSub, value, self.power(63)), 64);
        let is_negative = build(Opcode::LLVMAShr, small, small.ty().of_bits(63));
        build(Opcode::LLVMOr, small, build(Opcode::LLVMAnd, large, is_negative))
    }
}
