//! x86-64 keeps its mode in MXCSR, next to the flags, and a second one in the x87 control word.
//! AVX-512 can embed a mode in scalar and 512-bit instructions, which then raise nothing.

use tailor_llvm::{Builder, Function, Inst, Opcode, Type, Value};
use tailor_model::fp::{Format, Op, Rounding};

use super::super::operation::{Emitter, Operation};
use super::parts::in_parts;
use super::target::{Switches, Target};
use crate::ir::float::format;
use crate::ir::target;

const MXCSR_ROUNDING_SHIFT: u32 = 13;
const X87_ROUNDING_SHIFT: u32 = 10;
const SUPPRESS_EXCEPTIONS: u32 = 8;
const VECTOR_BITS: u32 = 512;

pub struct X86 {
    fused: Vec<Format>,
    f16c: bool,
    sse41: bool,
    avx: bool,
    avx512: bool,
    avx512dq: bool,
}

/// The two bits by which MXCSR, the x87 control word and an instruction all name a mode.
fn control(mode: Rounding) -> u32 {
    match mode {
        Rounding::ToNearest => 0,
        Rounding::Downward => 1,
        Rounding::Upward => 2,
        Rounding::TowardZero => 3,
        Rounding::ToNearestAway => unreachable!("ties away from zero are expanded first"),
    }
}

fn lane_bits(ty: Type) -> u32 {
    format(ty).map(Format::bits).or(ty.scalar().int_bits()).unwrap_or(0)
}

impl X86 {
    pub fn new(fused: Vec<Format>, has: impl Fn(&str) -> bool) -> Self {
        Self {
            fused,
            f16c: has("f16c"),
            sse41: has("sse4.1"),
            avx: has("avx"),
            avx512: has("avx512f"),
            avx512dq: has("avx512dq"),
        }
    }
}

fn embed_scalar<'m>(
    emitter: &Emitter<'m>,
    operation: &Operation<'m>,
    control: Value<'m>,
) -> Value<'m> {
    let register = |ty: Type<'m>| ty.vector(128 / lane_bits(ty));
    let operand = |index: usize| {
        let value: Value = operation.operands[index];
        emitter.builder.set_lane(register(value.ty()).poison(), 0, value)
    };
    let (kind, bits) = if lane_bits(operation.ty) == 32 { ("ss", 32) } else { ("sd", 64) };
    let (unused, all) = (register(operation.ty).zero(), emitter.module.int(8).constant(0xff));
    let call = |name: String, arguments: &[Value<'m>]| -> Value<'m> {
        emitter
            .call(&format!("llvm.x86.avx512.{name}"), &[], &[arguments, &[control]].concat())
            .into()
    };
    let from_bits = lane_bits(operation.operands[0].ty());
    let result = match &operation.op {
        Op::Fma => return call(format!("vfmadd.f{bits}"), &operation.operands),
        Op::Sqrt => call(format!("mask.sqrt.{kind}"), &[operand(0), operand(0), unused, all]),
        Op::Narrow => call("mask.cvtsd2ss.round".to_owned(), &[unused, operand(0), unused, all]),
        Op::FromSigned => {
            call(format!("cvtsi2{kind}{from_bits}"), &[unused, operation.operands[0]])
        }
        Op::FromUnsigned => call(
            format!("cvtusi{}2{kind}", if from_bits == 64 { "64" } else { "" }),
            &[unused, operation.operands[0]],
        ),
        op => call(
            format!("mask.{}.{kind}.round", &op.to_string()[1..]),
            &[operand(0), operand(1), unused, all],
        ),
    };
    emitter.builder.get_lane(result, 0)
}

/// The operation on whole 512-bit registers.
fn embed_register<'m>(
    emitter: &Emitter<'m>,
    op: &Op,
    operands: &[Value<'m>],
    ty: Type<'m>,
    control: Value<'m>,
) -> Value<'m> {
    let kind = if lane_bits(ty) == 32 { "ps" } else { "pd" };
    let call = |name: String, overloads: &[Type<'m>], extra: &[Value<'m>]| -> Value<'m> {
        emitter
            .call(
                &format!("llvm.x86.avx512.{name}"),
                overloads,
                &[operands, extra, &[control]].concat(),
            )
            .into()
    };
    match op {
        Op::Fma => call(format!("vfmadd.{kind}.512"), &[], &[]),
        Op::Sqrt => call(format!("sqrt.{kind}.512"), &[], &[]),
        Op::Narrow => call(
            "mask.cvtpd2ps.512".to_owned(),
            &[],
            &[ty.zero(), emitter.module.int(8).constant(0xff)],
        ),
        Op::FromSigned | Op::FromUnsigned => {
            call(format!("{op}.round"), &[ty, operands[0].ty()], &[])
        }
        op => call(format!("{}.{kind}.512", &op.to_string()[1..]), &[], &[]),
    }
}

/// A vector of any length, padded or cut into whole registers.
fn embed_vector<'m>(
    emitter: &Emitter<'m>,
    operation: &Operation<'m>,
    control: Value<'m>,
) -> Value<'m> {
    target::make_legal(emitter.function, VECTOR_BITS.into());
    let per_register = VECTOR_BITS / operation.types().map(lane_bits).max().unwrap_or(64);
    in_parts(&emitter.builder, operation, per_register, |operands, ty| {
        embed_register(emitter, &operation.op, operands, ty, control)
    })
}

impl Target for X86 {
    fn has_fma(&self, format: Format) -> bool {
        self.fused.contains(&format)
    }

    fn converts_half(&self, format: Format) -> bool {
        self.f16c && format == Format::Float
    }

    fn can_embed(&self, operation: &Operation) -> bool {
        let has_instruction = match operation.op {
            Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Sqrt | Op::Fma | Op::Narrow => true,
            Op::FromSigned | Op::FromUnsigned => match lane_bits(operation.operands[0].ty()) {
                32 => true,
                64 => self.avx512dq || !operation.ty.is_vector(),
                _ => false,
            },
            _ => false,
        };

        self.avx512
            && has_instruction
            && !operation.ty.is_scalable()
            && super::is_single_or_double(operation)
            && operation.env.may_suppress_exceptions()
    }

    fn narrows_integer_vectors(&self) -> bool {
        self.avx512dq
    }

    fn delays_comparisons(&self) -> bool {
        true
    }

    fn has_round(&self) -> bool {
        false
    }

    fn rounds_to_integers(&self) -> bool {
        self.sse41
    }

    fn embed<'m>(
        &self,
        emitter: &Emitter<'m>,
        operation: &Operation<'m>,
        mode: Rounding,
    ) -> Option<Value<'m>> {
        self.can_embed(operation).then(|| {
            let control =
                emitter.module.int(32).constant((SUPPRESS_EXCEPTIONS | control(mode)).into());
            match operation.ty.fixed_lanes() {
                Some(_) => embed_vector(emitter, operation, control),
                None => embed_scalar(emitter, operation, control),
            }
        })
    }

    fn register_class(&self, ty: Type) -> Option<&'static str> {
        let bits =
            format(ty).filter(|format| matches!(format, Format::Float | Format::Double))?.bits();
        let fits = ty
            .fixed_lanes()
            .is_some_and(|lanes| lanes * bits == 128 || (self.avx && lanes * bits == 256));
        (fits || !ty.is_vector()).then_some("x")
    }

    fn library_modes(&self) -> &'static [u64] {
        &[0, 1 << X87_ROUNDING_SHIFT, 2 << X87_ROUNDING_SHIFT, 3 << X87_ROUNDING_SHIFT]
    }

    /// `_MM_GET_ROUNDING_MODE` and then `_MM_SET_ROUNDING_MODE` read MXCSR twice, and each reading is slow.
    fn reuse_readings(&self, function: Function) {
        let word = function.module().int(32);
        let is_reading = |inst: Inst| inst.intrinsic_name() == Some("llvm.x86.sse.stmxcsr");
        let may_change_it = |inst: Inst| {
            let is_marker =
                inst.intrinsic_name().is_some_and(|name| name.starts_with("llvm.lifetime."));
            (inst.is_call() && !is_marker) || inst.is_atomic() || Operation::of(inst).is_some()
        };
        let readings: Vec<Inst> = function.calls().filter(|&call| is_reading(call)).collect();
        for &first in readings.iter().rev() {
            let mut after = std::iter::successors(first.next(), |inst| inst.next());
            if let Some(second) =
                after.find(|&inst| may_change_it(inst)).filter(|&inst| is_reading(inst))
            {
                let value = Builder::before(first.next().expect("a call ends no block"))
                    .load(word, first.operand(0));
                Builder::before(second)
                    .store(value.unaligned().into(), second.operand(0))
                    .unaligned();
                second.erase();
            }
        }
    }

    fn encode(&self, mode: Rounding) -> u32 {
        control(mode) << MXCSR_ROUNDING_SHIFT | control(mode) << X87_ROUNDING_SHIFT
    }

    /// Reads each register anew, so that the flags raised since the last switch stay.
    fn switch<'m>(
        &self,
        emitter: &Emitter<'m>,
        switches: &Switches<'m>,
        mode: Value<'m>,
        save: bool,
    ) -> Option<Value<'m>> {
        let Emitter { builder, module, .. } = emitter;
        let (word, scratch) = (module.int(32), switches.scratch);
        let and =
            |value, mask: u32| builder.binary(Opcode::LLVMAnd, value, word.constant(mask.into()));
        // Replaces the field in the register's image at `scratch`, and returns the old field.
        let exchange = |shift: u32| {
            let (old, field) = (builder.load(word, scratch).into(), 3 << shift);
            builder
                .store(builder.binary(Opcode::LLVMOr, and(old, !field), and(mode, field)), scratch);
            save.then(|| and(old, field))
        };
        emitter.call("llvm.x86.sse.stmxcsr", &[], &[scratch]);
        let old = exchange(MXCSR_ROUNDING_SHIFT);
        emitter.call("llvm.x86.sse.ldmxcsr", &[], &[scratch]);
        if !switches.for_library {
            return old;
        }
        builder.assemble("fnstcw ($0)", "r,~{memory}", module.void(), &[scratch], true);
        let old_x87 = exchange(X87_ROUNDING_SHIFT);
        builder.assemble("fldcw ($0)", "r,~{memory}", module.void(), &[scratch], true);
        Some(builder.binary(Opcode::LLVMOr, old?, old_x87?))
    }
}
