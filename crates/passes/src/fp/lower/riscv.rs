//! RISC-V's scalar instructions each have a rounding field, with all five modes. Its vector instructions follow `frm`.

use tailor_llvm::{Opcode, Type, Value};
use tailor_model::fp::{Format, FunctionEnv, Op, Rounding};

use super::super::operation::{Emitter, Operation};
use super::target::Target;
use crate::ir::float::format;

pub struct RiscV {
    fused: Vec<Format>,
    vectors: bool,
    half: bool,
    half_conversions: bool,
}

impl RiscV {
    pub fn new(fused: Vec<Format>, has: impl Fn(&str) -> bool) -> Self {
        Self { fused, vectors: has("zve64d"), half: has("zfh"), half_conversions: has("zfhmin") }
    }

    /// The instruction for one lane of the operation.
    fn mnemonic(&self, operation: &Operation) -> Option<String> {
        let is_conversion = operation.op == Op::Narrow;
        let suffix = |ty: Type| match format(ty) {
            Some(Format::Half) if self.half || (is_conversion && self.half_conversions) => {
                Some("h")
            }
            Some(Format::Float) => Some("s"),
            Some(Format::Double) => Some("d"),
            Some(_) => None,
            None => (ty.scalar().int_bits()? <= 64)
                .then_some(if operation.op == Op::FromUnsigned { "lu" } else { "l" }),
        };
        let (to, from) = (suffix(operation.ty)?, suffix(operation.operands.first()?.ty())?);
        Some(match operation.op {
            Op::Add | Op::Sub | Op::Mul | Op::Div => format!("{}.{to}", operation.op),
            Op::Sqrt => format!("fsqrt.{to}"),
            Op::Fma => format!("fmadd.{to}"),
            Op::Narrow | Op::FromSigned | Op::FromUnsigned => format!("fcvt.{to}.{from}"),
            _ => return None,
        })
    }
}

impl Target for RiscV {
    fn has_fma(&self, format: Format) -> bool {
        self.fused.contains(&format)
    }

    fn has_half_arithmetic(&self, _: Type) -> bool {
        self.half
    }

    fn converts_half(&self, _: Format) -> bool {
        self.half_conversions
    }

    /// Before version 13, libgcc has no conversions.
    fn has_half_library(&self) -> bool {
        self.half_conversions
    }

    fn rounds_ties_away(&self, operation: &Operation) -> bool {
        self.mnemonic(operation).is_some()
    }

    fn prefers_scalars(&self, operation: &Operation, function: &FunctionEnv) -> bool {
        use Op::*;
        // The vector code for these raises invalid for a quiet NaN.
        let is_noisy =
            matches!(operation.op, Rint | NearbyInt | Floor | Ceil | Trunc | Round | RoundEven);
        let is_heard = operation.env.strict_except || !operation.env.may_add_exceptions(function);
        !self.vectors || !super::is_single_or_double(operation) || (is_noisy && is_heard)
    }

    fn narrows_integer_vectors(&self) -> bool {
        true
    }

    fn constrains_scalable_vectors(&self) -> bool {
        true
    }

    fn drops_unused_lanes(&self) -> bool {
        true
    }

    /// Machine CSE does not count a call as a reader of `frm`.
    fn drops_unread_switches(&self) -> bool {
        true
    }

    fn can_flush(&self) -> bool {
        false
    }

    fn can_embed(&self, operation: &Operation) -> bool {
        !operation.ty.is_vector() && self.mnemonic(operation).is_some()
    }

    fn embed<'m>(
        &self,
        emitter: &Emitter<'m>,
        operation: &Operation<'m>,
        mode: Rounding,
    ) -> Option<Value<'m>> {
        let mnemonic = self.mnemonic(operation).filter(|_| self.can_embed(operation))?;
        let field = match mode {
            Rounding::ToNearest => "rne",
            Rounding::Downward => "rdn",
            Rounding::Upward => "rup",
            Rounding::TowardZero => "rtz",
            Rounding::ToNearestAway => "rmm",
        };
        let (mut text, mut constraints, mut operands) =
            (format!("{mnemonic} $0"), "=f".to_owned(), Vec::new());
        for &operand in &operation.operands {
            let is_float = operand.ty().is_float();
            let extension =
                if operation.op == Op::FromUnsigned { Opcode::LLVMZExt } else { Opcode::LLVMSExt };
            operands.push(if is_float {
                operand
            } else {
                emitter.builder.cast(extension, operand, emitter.module.int(64))
            });
            text += &format!(", ${}", operands.len());
            constraints += if is_float { ",f" } else { ",r" };
        }
        let flags_matter =
            operation.env.strict_except || !operation.env.may_add_exceptions(&emitter.function_env);
        Some(
            emitter
                .builder
                .assemble(
                    &format!("{text}, {field}"),
                    &constraints,
                    operation.ty,
                    &operands,
                    flags_matter,
                )
                .into(),
        )
    }

    fn library_modes(&self) -> &'static [u64] {
        &[0, 1, 2, 3]
    }

    fn register_class(&self, ty: Type) -> Option<&'static str> {
        (!ty.is_vector() && matches!(format(ty)?, Format::Float | Format::Double)).then_some("f")
    }
}
