//! Half precision where the hardware lacks it.
//!
//! The run-time libraries' conversions are no help: some ignore the rounding mode, and some do not exist.

use tailor_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE, LLVMIntUGE, LLVMIntULT};
use tailor_llvm::Opcode::{
    LLVMAdd, LLVMAnd, LLVMBitCast, LLVMLShr, LLVMOr, LLVMShl, LLVMSub, LLVMTrunc, LLVMZExt,
};
use tailor_llvm::Value;
use tailor_model::fp::{Format, Op};

use super::super::operation::Operation;
use super::expand::Expander;
use super::target::Target;
use crate::ir::float::format;

/// How many more bits a double's significand has.
const EXTRA_BITS: u32 = 42;
/// The difference between the two exponent biases.
const REBIAS: i32 = 1008;
const DOUBLE_SIGN: u128 = 1 << 63;
const DOUBLE_EXPONENT: u128 = 0x7ff << 52;
const HALF_SIGN: u128 = 1 << 15;
const HALF_EXPONENT: u128 = 0x1f << 10;

/// The bits of the double `2^exponent`.
fn power(exponent: i32) -> u128 {
    u128::from((1023 + exponent).cast_unsigned()) << 52
}

pub fn expand<'m>(
    x: &Expander<'_, 'm>,
    operation: &Operation<'m>,
    target: &dyn Target,
) -> Option<Value<'m>> {
    let module = x.emitter.module;
    let Operation { op, operands, ty, .. } = operation;
    if matches!(op, Op::Narrow | Op::Extend) {
        let other = operation.formats().find(|&format| format != Format::Half)?;
        return match (op, other) {
            (_, Format::Float | Format::Double) if target.converts_half(other) => {
                match ty.fixed_lanes() {
                    // Back ends crash on other lengths, or convert the garbage that they pad them with.
                    None | Some(4 | 8) => None,
                    Some(lanes) => Some(x.in_parts(operation, if lanes % 8 == 0 { 8 } else { 1 })),
                }
            }
            (Op::Narrow, Format::Float | Format::Double) => {
                Some(narrow(x, operation, x.convert(operation, operands[0], module.double())))
            }
            (Op::Narrow, _) => None,
            _ if target.converts_half(Format::Float) => Some(x.convert(
                operation,
                x.convert(operation, operands[0], module.float()),
                ty.scalar(),
            )),
            _ => Some(x.convert(operation, extend(x, operation, operands[0]), ty.scalar())),
        };
    }
    if target.has_half_arithmetic(*ty)
        && matches!(op, Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt | Op::Fma)
    {
        return None;
    }

    // Rounding twice does no harm here: float has over twice the precision, and a double holds all that counts of an fma.
    let wide = if *op != Op::Fma && target.converts_half(Format::Float) {
        module.float()
    } else {
        module.double()
    };
    let is_half = |value_type| format(value_type) == Some(Format::Half);
    let widen = |&operand: &Value<'m>| {
        if is_half(operand.ty()) { x.convert(operation, operand, wide) } else { operand }
    };
    let operands: Vec<_> = operands.iter().map(widen).collect();
    let result = match (op, &*operands) {
        (Op::Fma, &[a, b, c]) => {
            x.arithmetic(operation, Op::Add, x.arithmetic(operation, Op::Mul, a, b), c)
        }
        _ => x.emit(
            operation,
            op.clone(),
            &operands,
            if is_half(*ty) { ty.with_scalar(wide) } else { *ty },
        ),
    };
    Some(if is_half(*ty) { x.convert(operation, result, ty.scalar()) } else { result })
}

/// A half as a double.
fn extend<'m>(x: &Expander<'_, 'm>, like: &Operation<'m>, half: Value<'m>) -> Value<'m> {
    let (builder, module) = (&x.emitter.builder, x.emitter.module);
    let double = half.ty().with_scalar(module.double());
    let bits = builder.cast(LLVMZExt, x.to_bits(half), double.with_scalar(module.int(64)));
    let magnitude = x.with_constant(LLVMAnd, bits, HALF_SIGN - 1);
    let shifted = x.with_constant(LLVMShl, magnitude, EXTRA_BITS.into());
    let is_special = x.test(LLVMIntUGE, magnitude, HALF_EXPONENT);
    let is_subnormal = x.test(LLVMIntULT, magnitude, 1 << 10);

    // A subnormal is built with the smallest normal's exponent, whose implicit one is then subtracted.
    let rebias = |exponent: i32| bits.ty().of_bits(u128::from(exponent.cast_unsigned()) << 52);
    let offset = builder.select(
        is_special,
        rebias(2 * REBIAS),
        builder.select(is_subnormal, rebias(REBIAS + 1), rebias(REBIAS)),
    );
    let biased = builder.cast(LLVMBitCast, builder.binary(LLVMAdd, shifted, offset), double);
    // The subtraction is exact, and also quiets a signaling NaN.
    let value = x.arithmetic(
        like,
        Op::Sub,
        biased,
        builder.select(is_subnormal, double.of_bits(power(-14)), double.zero()),
    );
    let sign = x.with_constant(LLVMShl, x.with_constant(LLVMAnd, bits, HALF_SIGN), 48);
    builder.cast(
        LLVMBitCast,
        builder.binary(LLVMOr, x.with_constant(LLVMAnd, x.to_bits(value), DOUBLE_SIGN - 1), sign),
        double,
    )
}

/// A double as a half, in any mode: adding a large power of two makes the hardware round off the extra bits.
fn narrow<'m>(x: &Expander<'_, 'm>, like: &Operation<'m>, value: Value<'m>) -> Value<'m> {
    let builder = &x.emitter.builder;
    let double = value.ty();
    let bits = x.to_bits(value);
    let sign = x.with_constant(LLVMAnd, bits, DOUBLE_SIGN);
    let exponent = x.with_constant(LLVMAnd, bits, DOUBLE_EXPONENT);
    let is_subnormal = x.test(LLVMIntULT, exponent, power(-14));
    let constant = |bits_of| bits.ty().of_bits(bits_of);

    // Rounds to the precision of a half with this exponent. Gives the result, and how many last places it has.
    let round = |value: Value<'m>, exponent: Value<'m>| {
        let large = builder.binary(
            LLVMOr,
            x.with_constant(LLVMAdd, exponent, u128::from(EXTRA_BITS) << 52),
            sign,
        );
        let addend = builder.cast(LLVMBitCast, large, double);
        let sum = x.arithmetic(like, Op::Add, value, addend);
        (x.arithmetic(like, Op::Sub, sum, addend), builder.binary(LLVMSub, x.to_bits(sum), large))
    };
    let capped =
        builder.select(x.test(LLVMIntULT, exponent, power(16)), exponent, constant(power(16)));
    let (rounded, places) =
        round(value, builder.select(is_subnormal, constant(power(-14)), capped));
    // This overflows exactly when the half does, and leaves the half's exponent in the low bits of the double's.
    let scaled = x.to_bits(x.arithmetic(like, Op::Mul, rounded, double.of_bits(power(REBIAS))));
    let normal = x.with_constant(
        LLVMAnd,
        x.with_constant(LLVMLShr, scaled, EXTRA_BITS.into()),
        HALF_SIGN - 1,
    );

    if like.env.strict_except {
        // Underflow is an inexact result that is still tiny when rounded with one more bit.
        let (_, fine_places) =
            round(builder.select(is_subnormal, value, double.zero()), constant(power(-15)));
        let magnitude = |bits| x.with_constant(LLVMAnd, bits, DOUBLE_SIGN - 1);
        let is_inexact = builder.compare(LLVMIntNE, magnitude(x.to_bits(rounded)), magnitude(bits));
        let is_tiny = builder.select(
            x.test(LLVMIntEQ, fine_places, 1 << 11),
            is_subnormal.ty().zero(),
            is_subnormal,
        );
        let smallest = double.of_bits(power(-1022));
        x.arithmetic(
            like,
            Op::Mul,
            builder.select(builder.binary(LLVMAnd, is_tiny, is_inexact), smallest, double.zero()),
            smallest,
        );
    }
    let half = builder.binary(
        LLVMOr,
        builder.select(is_subnormal, places, normal),
        x.with_constant(LLVMLShr, sign, 48),
    );
    builder.cast(
        LLVMBitCast,
        builder.cast(LLVMTrunc, half, double.with_scalar(x.emitter.module.int(16))),
        like.ty,
    )
}
