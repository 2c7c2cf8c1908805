//! AArch64 has no static rounding. Its modes are in FPCR, apart from the flags, so LLVM's own switch serves.

use tailor_llvm::{IntPredicate, Opcode, Type, Value};
use tailor_model::fp::{Format, Op};

use super::super::operation::{Emitter, Operation};
use super::parts::in_parts;
use super::target::Target;
use crate::ir::float::format;

pub struct AArch64 {
    fused: Vec<Format>,
    half: bool,
    neon: bool,
}

impl AArch64 {
    pub fn new(fused: Vec<Format>, has: impl Fn(&str) -> bool) -> Self {
        Self { fused, half: has("fullfp16"), neon: has("neon") }
    }
}

impl Target for AArch64 {
    fn has_fma(&self, format: Format) -> bool {
        self.fused.contains(&format)
    }

    fn has_half_arithmetic(&self, _: Type) -> bool {
        self.half
    }

    fn converts_half(&self, _: Format) -> bool {
        true
    }

    fn negates_before_rounding(&self) -> bool {
        true
    }

    fn compares_vectors_by_hand(&self, operation: &Operation) -> bool {
        let fills_registers = |ty: Type| {
            let bits =
                format(ty).zip(ty.fixed_lanes()).map(|(format, lanes)| format.bits() * lanes);
            ty.lanes() > Some(1) && bits.is_some_and(|bits| bits == 64 || bits % 128 == 0)
        };
        self.neon
            && matches!(operation.op, Op::Compare { predicate, signaling } if predicate.orders() || !signaling)
            && super::is_single_or_double(operation)
            && fills_registers(operation.operands[0].ty())
    }

    fn compare_vectors<'m>(&self, emitter: &Emitter<'m>, operation: &Operation<'m>) -> Value<'m> {
        let Op::Compare { predicate, .. } = operation.op else {
            unreachable!("it is a comparison")
        };
        let (builder, ty) = (&emitter.builder, operation.operands[0].ty());
        let bits = format(ty).map_or(64, Format::bits);
        let lanes = (128 / bits).min(ty.lanes().unwrap_or(1));
        let shape = format!("{lanes}{}", if bits == 32 { 's' } else { 'd' });
        in_parts(builder, operation, lanes, |operands, _| {
            let mask = emitter.module.int(bits).vector(lanes);
            let test = |name: &str, left: usize, right: usize| -> Value<'m> {
                let text = format!("fcm{name} $0.{shape}, $1.{shape}, $2.{shape}");
                builder
                    .assemble(&text, "=w,w,w", mask, &[operands[left], operands[right]], true)
                    .into()
            };
            // A condition that holds for NaNs is the opposite of one that does not.
            let is_opposite = predicate.holds(None);
            let holds = match if is_opposite { predicate.0 ^ 15 } else { predicate.0 } {
                1 => test("eq", 0, 1),
                2 => test("gt", 0, 1),
                3 => test("ge", 0, 1),
                4 => test("gt", 1, 0),
                5 => test("ge", 1, 0),
                6 => builder.binary(Opcode::LLVMOr, test("gt", 0, 1), test("gt", 1, 0)),
                _ => builder.binary(Opcode::LLVMAnd, test("eq", 0, 0), test("eq", 1, 1)),
            };
            let sign =
                if is_opposite { IntPredicate::LLVMIntSGE } else { IntPredicate::LLVMIntSLT };
            builder.compare(sign, holds, mask.zero())
        })
    }

    fn library_modes(&self) -> &'static [u64] {
        &[0, 1 << 22, 2 << 22, 3 << 22]
    }

    fn register_class(&self, ty: Type) -> Option<&'static str> {
        let bits = format(ty)?.bits() * ty.lanes().unwrap_or(1);
        (bits == 128 || (matches!(bits, 32 | 64) && !ty.is_scalable())).then_some("w")
    }
}
