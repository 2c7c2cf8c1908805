//! Rewrites the operations that a target lacks into ones that it has.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst, IntPredicate, Opcode, Severity, Type, Value};
use tailor_model::arch::Triple;
use tailor_model::fp::{Env, FastMath, Format, Op, Predicate, Rounding};

use super::super::carrier;
use super::super::operation::{Emitter, Operation, number, replace};
use super::parts::in_parts;
use super::target::Target;
use super::{exact, half};
use crate::ir::float::format;

pub fn run(function: Function, target: &dyn Target) {
    let mut pending: Vec<Inst> =
        function.insts().filter(|&inst| carrier::is_carrier(inst)).collect();
    // Unrolling may have made many copies of an operation.
    let mut reported = HashSet::new();
    while let Some(inst) = pending.pop() {
        let Some(operation) = carrier::read(inst) else { continue };
        let expander = Expander { emitter: Emitter::before(inst), target, made: Vec::new().into() };
        match expander.expand(&operation) {
            Ok(None) => {}
            Ok(Some(value)) => replace(inst, value),
            Err(message) => {
                if reported.insert(message.clone()) {
                    inst.report(Severity::Error, &message);
                }
                // The back end still runs, and may not take the operation either.
                replace(inst, inst.ty().poison());
            }
        }
        pending.extend(expander.made.into_inner());
    }
}

/// `fmuladd` as the target does it: fused if it can be.
pub fn muladd<'m>(
    emitter: Emitter<'m>,
    operation: &Operation<'m>,
    target: &dyn Target,
) -> Value<'m> {
    Expander { emitter, target, made: Vec::new().into() }.muladd(operation)
}

pub struct Expander<'a, 'm> {
    pub emitter: Emitter<'m>,
    target: &'a dyn Target,
    /// The carriers that may need expanding in turn.
    made: std::cell::RefCell<Vec<Inst<'m>>>,
}

/// Whether every back end compiles the operation's vector form under strict semantics.
pub fn has_vector_form(op: &Op) -> bool {
    use Op::*;
    !op.is_transcendental() && !matches!(op, Rem | Ldexp | LRint | LLRint | LRound | LLRound)
}

impl<'m> Expander<'_, 'm> {
    /// Emits `op` in the environment of `like`. The steps of an expansion have no fast-math flags.
    pub fn emit(
        &self,
        like: &Operation<'m>,
        op: Op,
        operands: &[Value<'m>],
        ty: Type<'m>,
    ) -> Value<'m> {
        let inst = self.emitter.carrier(&Operation::new(op, like.env, operands, ty));
        self.made.borrow_mut().push(inst);
        inst.into()
    }

    pub fn arithmetic(
        &self,
        like: &Operation<'m>,
        op: Op,
        left: Value<'m>,
        right: Value<'m>,
    ) -> Value<'m> {
        self.emit(like, op, &[left, right], left.ty())
    }

    /// Converts between floating-point formats, if they differ.
    pub fn convert(&self, like: &Operation<'m>, value: Value<'m>, scalar: Type<'m>) -> Value<'m> {
        let bits = |ty| format(ty).map(Format::bits);
        let op = if bits(scalar) < bits(value.ty()) { Op::Narrow } else { Op::Extend };
        if value.ty().scalar() == scalar {
            value
        } else {
            self.emit(like, op, &[value], value.ty().with_scalar(scalar))
        }
    }

    pub fn to_bits(&self, value: Value<'m>) -> Value<'m> {
        let bits = self.emitter.module.int(format(value.ty()).map_or(0, Format::bits));
        self.emitter.builder.cast(Opcode::LLVMBitCast, value, value.ty().with_scalar(bits))
    }

    /// An integer operation with a constant.
    pub fn with_constant(&self, opcode: Opcode, value: Value<'m>, constant: u128) -> Value<'m> {
        self.emitter.builder.binary(opcode, value, value.ty().of_bits(constant))
    }

    pub fn test(&self, predicate: IntPredicate, value: Value<'m>, constant: u128) -> Value<'m> {
        self.emitter.builder.compare(predicate, value, value.ty().of_bits(constant))
    }

    fn expand(&self, operation: &Operation<'m>) -> Result<Option<Value<'m>>, String> {
        let Operation { op, env, operands, ty, .. } = operation;
        let is_only_sealed = operation.sealed && operation.may_be_plain(&self.emitter.function_env);
        if is_only_sealed || matches!(op, Op::Class(_)) {
            return Ok(None);
        }
        if env.overrides_flushing() && self.target.can_flush() {
            return Err(format!(
                "`{op}` cannot keep subnormals where the dynamic mode may flush them: this target has no static denormal mode"
            ));
        }
        if let Some(bits @ 129..) = operation.types().filter_map(|ty| ty.scalar().int_bits()).max()
            && !operation.may_be_plain(&self.emitter.function_env)
        {
            return Err(format!(
                "`{op}` cannot follow a floating-point environment on the type i{bits}: LLVM has such conversions only up to 128 bits"
            ));
        }
        let mode = env.mode_to_establish().filter(|_| operation.rounds());
        if let Some(mode) = mode {
            if !self.target.can_switch() {
                return Err(format!(
                    "`{op}` cannot round {}: static rounding needs x86-64, AArch64, or 64-bit RISC-V with the D extension",
                    mode.name()
                ));
            }
            if let Some(format) = operation
                .formats()
                .find(|format| matches!(format, Format::BFloat | Format::DoubleDouble))
            {
                return Err(format!(
                    "`{op}` cannot round {} on the type {}",
                    mode.name(),
                    format.name()
                ));
            }
        }
        let is_other = matches!(op, Op::Other(_));
        let narrows_integers = matches!(op, Op::FromSigned | Op::FromUnsigned)
            && format(*ty) == Some(Format::Float)
            && operands[0].ty().scalar().int_bits() > Some(32);
        let by_lane = !is_other
            && (!has_vector_form(op)
                || (narrows_integers && !self.target.narrows_integer_vectors())
                || self.target.prefers_scalars(operation, &self.emitter.function_env));
        Ok(match (op, mode) {
            (Op::MulAdd, _) => Some(self.muladd(operation)),
            (Op::Canonicalize, _) => {
                number(*ty, 1.0).map(|one| self.arithmetic(operation, Op::Mul, operands[0], one))
            }
            (Op::Compare { predicate: Predicate(code @ (0 | 15)), signaling }, _) => {
                // There is no constrained form of these two, yet they raise what any comparison does.
                self.emit(
                    operation,
                    Op::Compare { predicate: Predicate::EQUAL, signaling: *signaling },
                    operands,
                    *ty,
                );
                Some(ty.of_bits((*code == 15).into()))
            }
            (Op::NearbyInt, Some(mode)) => {
                Some(self.emit(operation, Op::round_to_integer(mode), operands, *ty))
            }
            (&Op::Compare { predicate, signaling: false }, _)
                if predicate.orders()
                    && !operation.may_be_plain(&self.emitter.function_env)
                    && (format(operands[0].ty()) == Some(Format::Quad)
                        || self.target.compares_vectors_by_hand(operation)) =>
            {
                Some(self.quiet_order(operation, predicate))
            }
            (Op::Round, _) if self.can_round_in_steps(operation) => Some(self.round(operation)),
            _ if by_lane && ty.fixed_lanes().is_some() => Some(self.in_parts(operation, 1)),
            (_, Some(Rounding::ToNearestAway)) if !self.target.rounds_ties_away(operation) => {
                Some(self.ties_away(operation)?)
            }
            _ if !is_other && operation.formats().any(|format| format == Format::Half) => {
                half::expand(self, operation, self.target)
            }
            (Op::Minimum | Op::Maximum, _)
                if super::is_wide(operation)
                    || !operation.may_be_plain(&self.emitter.function_env) =>
            {
                Some(self.extremum(operation))
            }
            _ => None,
        })
    }

    fn muladd(&self, operation: &Operation<'m>) -> Value<'m> {
        let same = |op, operands: &[Value<'m>]| -> Value<'m> {
            let flags = operation.flags.difference(FastMath::CONTRACT);
            let inst = self
                .emitter
                .carrier(&Operation { flags, ..operation.with(op, operands, operation.ty) });
            self.made.borrow_mut().push(inst);
            inst.into()
        };
        match format(operation.ty).is_some_and(|format| self.target.has_fma(format)) {
            true => same(Op::Fma, &operation.operands),
            false => {
                same(Op::Add, &[same(Op::Mul, &operation.operands[..2]), operation.operands[2]])
            }
        }
    }

    /// The run-time library's comparisons of `fp128` signal, and so do NEON's. This keeps NaNs away from them.
    fn quiet_order(&self, operation: &Operation<'m>, predicate: Predicate) -> Value<'m> {
        let (builder, ty) = (&self.emitter.builder, operation.ty);
        let quiet = Op::Compare { predicate: Predicate::UNORDERED, signaling: false };
        let is_unordered = self.emit(operation, quiet, &operation.operands, ty);
        let numbers = [0, 1].map(|index| {
            let operand: Value = operation.operands[index];
            builder.select(is_unordered, operand.ty().zero(), operand)
        });
        let holds = self.emit(operation, Op::Compare { predicate, signaling: true }, &numbers, ty);
        builder.select(is_unordered, ty.of_bits(predicate.holds(None).into()), holds)
    }

    fn can_round_in_steps(&self, operation: &Operation) -> bool {
        !self.target.has_round()
            && self.target.rounds_to_integers()
            && super::is_single_or_double(operation)
            && !operation.env.strict_except
            && operation.env.may_add_exceptions(&self.emitter.function_env)
    }

    /// `round` by steps that are exact, and so right in every mode.
    fn round(&self, operation: &Operation<'m>) -> Value<'m> {
        let (x, ty) = (operation.operands[0], operation.ty);
        let exactly = |op, left, right| {
            let result = self.arithmetic(operation, op, left, right);
            result.as_inst().into_iter().for_each(exact::mark);
            result
        };
        let [half, one] = [0.5, 1.0].map(|value| number(ty, value).expect("every format has it"));
        let whole = self.emit(operation, Op::Trunc, &[x], ty);
        let fraction = self.emitter.call("llvm.fabs", &[ty], &[exactly(Op::Sub, x, whole)]).into();
        let is_near = self.emitter.builder.compare_floats(Predicate::LESS.0, fraction, half);
        let step = self.emitter.builder.select(is_near, ty.zero(), one);
        exactly(Op::Add, whole, self.emitter.call("llvm.copysign", &[ty], &[step, x]).into())
    }

    /// Few back ends have a strict `minimum` or `maximum`. Quiet comparisons raise just what those do.
    fn extremum(&self, operation: &Operation<'m>) -> Value<'m> {
        let (builder, ty) = (&self.emitter.builder, operation.ty);
        let (a, b) = (operation.operands[0], operation.operands[1]);
        let truth = ty.with_scalar(self.emitter.module.int(1));
        let holds = |predicate| {
            self.emit(operation, Op::Compare { predicate, signaling: false }, &[a, b], truth)
        };
        let is_negative = self.test(IntPredicate::LLVMIntSLT, self.to_bits(a), 0);
        let a_is_less =
            builder.select(holds(Predicate::EQUAL), is_negative, holds(Predicate::LESS));
        let (if_less, otherwise) = if operation.op == Op::Minimum { (a, b) } else { (b, a) };
        let chosen = builder.select(a_is_less, if_less, otherwise);
        number(ty, f64::NAN)
            .map_or(chosen, |nan| builder.select(holds(Predicate::UNORDERED), nan, chosen))
    }

    /// The same operation, `size` lanes at a time.
    pub fn in_parts(&self, operation: &Operation<'m>, size: u32) -> Value<'m> {
        in_parts(&self.emitter.builder, operation, size, |operands, ty| {
            self.emit(operation, operation.op.clone(), operands, ty)
        })
    }

    /// Rounds ties away from zero with hardware that rounds them to even.
    ///
    /// The operation is done in a format with more than twice the precision. The result there is a tie for the narrow
    /// format only if the exact result is, so all that remains is to narrow it.
    fn ties_away(&self, operation: &Operation<'m>) -> Result<Value<'m>, String> {
        let Operation { op, operands, ty, .. } = operation;
        let module = self.emitter.module;
        let nearest = Operation {
            env: Env { rounding: Some(Rounding::ToNearest), ..operation.env },
            ..operation.clone()
        };
        let refuse = |what: &str| Err(format!("`{op}` cannot round tonearestaway: {what}"));
        let wide = match (op, format(*ty), operands[0].ty().scalar().int_bits()) {
            (Op::Rint | Op::LRint | Op::LLRint, ..) => {
                if operation.env.strict_except {
                    // Whether the result is inexact does not depend on the mode.
                    self.emit(&nearest, Op::Rint, operands, operands[0].ty());
                }
                let rounded = self.emit(&nearest, Op::Round, operands, operands[0].ty());
                return Ok(if *op == Op::Rint {
                    rounded
                } else {
                    self.emit(&nearest, Op::ToSigned, &[rounded], *ty)
                });
            }
            // A square root is never halfway between two numbers.
            (Op::Sqrt, ..) => return Ok(self.emit(&nearest, Op::Sqrt, operands, *ty)),
            (_, Some(format @ (Format::X87 | Format::Quad)), _) => {
                return refuse(&format!("the type {} has no such mode", format.name()));
            }
            (Op::Narrow, ..) => return Ok(self.narrow_away(&nearest, operands[0])),
            (Op::FromSigned | Op::FromUnsigned, _, Some(bits @ 114..)) => {
                return refuse(&format!("the type i{bits} is too wide"));
            }
            (
                Op::FromSigned | Op::FromUnsigned,
                Some(Format::Float | Format::Double),
                Some(54..),
            ) => module.quad(),
            (Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Fma, Some(Format::Double), _) => {
                module.quad()
            }
            (
                Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Fma | Op::FromSigned | Op::FromUnsigned,
                ..,
            ) => module.double(),
            _ => return refuse("neither the hardware nor the C library has such a mode"),
        };
        if wide == module.quad() && Triple::parse(&module.triple()).is_mingw {
            return refuse(
                "that needs __float128, which clang and MinGW's library pass differently",
            );
        }
        if wide == module.quad() && ty.is_vector() {
            return if ty.fixed_lanes().is_some() {
                Ok(self.in_parts(operation, 1))
            } else {
                refuse("its vectors are scalable")
            };
        }
        let widen = |&operand: &Value<'m>| {
            if format(operand.ty()).is_some() {
                self.convert(&nearest, operand, wide)
            } else {
                operand
            }
        };
        let operands: Vec<_> = operands.iter().map(widen).collect();
        let result = match *operands {
            [a, b, c] => self.sum_to_odd(&nearest, self.arithmetic(&nearest, Op::Mul, a, b), c),
            _ => self.emit(&nearest, op.clone(), &operands, ty.with_scalar(wide)),
        };
        Ok(self.narrow_away(&nearest, result))
    }

    /// Whether a value of an interchange format is neither infinite nor a NaN.
    fn is_finite(&self, value: Value<'m>) -> Value<'m> {
        let format = format(value.ty()).expect("a floating-point value");
        let exponent = ((1 << (format.bits() - 1)) - 1) & !((1 << (format.precision() - 1)) - 1);
        self.test(
            IntPredicate::LLVMIntNE,
            self.with_constant(Opcode::LLVMAnd, self.to_bits(value), exponent),
            exponent,
        )
    }

    /// `a + b`, with an inexact sum moved to its odd neighbour, so that a second rounding sees no false tie.
    fn sum_to_odd(&self, nearest: &Operation<'m>, a: Value<'m>, b: Value<'m>) -> Value<'m> {
        let builder = &self.emitter.builder;
        let (add, sub) = (
            |x, y| self.arithmetic(nearest, Op::Add, x, y),
            |x, y| self.arithmetic(nearest, Op::Sub, x, y),
        );
        let sum = add(a, b);
        // Knuth's two-sum, on zeros where an infinity would make it raise invalid.
        let finite = self.is_finite(sum);
        let [a, b, s] = [a, b, sum].map(|value| builder.select(finite, value, value.ty().zero()));
        let b_part = sub(s, a);
        let error = self.to_bits(add(sub(a, sub(s, b_part)), sub(b, b_part)));

        let bits = self.to_bits(sum);
        let is_inexact =
            self.test(IntPredicate::LLVMIntNE, self.with_constant(Opcode::LLVMShl, error, 1), 0);
        let overshoots =
            self.test(IntPredicate::LLVMIntSLT, builder.binary(Opcode::LLVMXor, error, bits), 0);
        let truncated = builder.binary(
            Opcode::LLVMSub,
            bits,
            builder.cast(Opcode::LLVMZExt, overshoots, bits.ty()),
        );
        let odd =
            builder.select(is_inexact, self.with_constant(Opcode::LLVMOr, truncated, 1), bits);
        builder.cast(Opcode::LLVMBitCast, odd, sum.ty())
    }

    /// Narrows to the type of `nearest`. Setting the last bit of an inexact value moves a tie, and only a tie, outward.
    fn narrow_away(&self, nearest: &Operation<'m>, wide: Value<'m>) -> Value<'m> {
        let builder = &self.emitter.builder;
        let even = self.convert(nearest, wide, nearest.ty.scalar());
        let bits = self.to_bits(wide);
        let back = self.to_bits(self.convert(nearest, even, wide.ty().scalar()));
        let is_inexact = builder.compare(IntPredicate::LLVMIntNE, back, bits);
        let nudged = builder.binary(
            Opcode::LLVMOr,
            bits,
            builder.cast(Opcode::LLVMZExt, is_inexact, bits.ty()),
        );
        self.convert(
            nearest,
            builder.cast(Opcode::LLVMBitCast, nudged, wide.ty()),
            nearest.ty.scalar(),
        )
    }
}
