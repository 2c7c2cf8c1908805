//! One view of a floating-point operation, whether it is a plain instruction or a carrier.

use tailor_llvm::{Builder, Function, Inst, Module, Opcode, Type, Value};
use tailor_model::fp::fold::{Constant, Scalar};
use tailor_model::fp::{Env, FastMath, Format, FunctionEnv, Op, Overloads, Predicate, Rounding};

use super::{carrier, function_env};
use crate::ir::float::{flags_of, format, set_flags};
use crate::ir::{Attached, names};

const IS_CLASS: &str = "llvm.is.fpclass";

const OPCODES: [(Opcode, Op); 11] = [
    (Opcode::LLVMFAdd, Op::Add),
    (Opcode::LLVMFSub, Op::Sub),
    (Opcode::LLVMFMul, Op::Mul),
    (Opcode::LLVMFDiv, Op::Div),
    (Opcode::LLVMFRem, Op::Rem),
    (Opcode::LLVMFPTrunc, Op::Narrow),
    (Opcode::LLVMFPExt, Op::Extend),
    (Opcode::LLVMSIToFP, Op::FromSigned),
    (Opcode::LLVMUIToFP, Op::FromUnsigned),
    (Opcode::LLVMFPToSI, Op::ToSigned),
    (Opcode::LLVMFPToUI, Op::ToUnsigned),
];

#[derive(Clone)]
pub struct Operation<'m> {
    pub op: Op,
    pub env: Env,
    pub flags: FastMath,
    pub operands: Vec<Value<'m>>,
    pub ty: Type<'m>,
    /// It is precise code among fast-math code, so it stays a carrier though its environment is the default.
    pub sealed: bool,
}

pub fn scalar(ty: Type) -> Option<Scalar> {
    format(ty).map(Scalar::Float).or(ty
        .scalar()
        .int_bits()
        .filter(|&bits| bits <= 128)
        .map(Scalar::Int))
}

/// A scalar constant, or the constant in every lane of a vector.
pub fn constant(value: Value) -> Option<Constant> {
    Some(Constant { bits: value.as_bits()?, ty: scalar(value.ty())? })
}

/// `number` in every lane of a floating-point type that holds it exactly.
pub fn number(ty: Type<'_>, number: f64) -> Option<Value<'_>> {
    Some(ty.of_bits(Constant::exactly(scalar(ty)?, number)?.bits))
}

/// Whether a call takes or returns floating-point values.
pub fn passes_floats(call: Inst) -> bool {
    call.ty().holds_float() || call.arguments().iter().any(|argument| argument.ty().holds_float())
}

/// Whether a target's intrinsic computes with floating-point values, and does not just load or rearrange them.
fn computes(call: Inst, name: &str) -> bool {
    const BITWISE: [&str; 7] =
        ["perm", "blend", "movmsk", "vtest", "compress", "expand", "insertps"];
    let is_pure =
        call.callee().and_then(|callee| callee.attributes().get("memory")?.int_value()) == Some(0);
    is_pure && passes_floats(call) && !BITWISE.iter().any(|word| name.contains(word))
}

impl<'m> Operation<'m> {
    pub fn new(op: Op, env: Env, operands: &[Value<'m>], ty: Type<'m>) -> Self {
        Self { op, env, flags: FastMath::empty(), operands: operands.to_vec(), ty, sealed: false }
    }

    pub fn of(inst: Inst<'m>) -> Option<Self> {
        carrier::read(inst).or_else(|| Self::of_plain(inst))
    }

    /// An ordinary instruction or intrinsic call, which has the default environment.
    pub fn of_plain(inst: Inst<'m>) -> Option<Self> {
        let (op, operands) = match inst.opcode() {
            Opcode::LLVMFCmp => {
                let predicate = Predicate(inst.float_predicate()?);
                (
                    Op::Compare {
                        predicate,
                        signaling: inst.attachment(names::SIGNALING).is_some(),
                    },
                    inst.operands().collect(),
                )
            }
            Opcode::LLVMUIToFP if inst.converts_non_negative() => {
                (Op::FromSigned, vec![inst.operand(0)])
            }
            Opcode::LLVMCall if inst.intrinsic_name() == Some(IS_CLASS) => {
                (Op::Class(inst.operand(1).as_u64()?.try_into().ok()?), vec![inst.operand(0)])
            }
            Opcode::LLVMCall => {
                let name = inst.callee().filter(|callee| callee.is_intrinsic())?.name();
                let op = Op::from_intrinsic(&name)
                    .filter(|op| !matches!(op, Op::Other(_)) || computes(inst, &name))?;
                (op, inst.arguments())
            }
            opcode => {
                (OPCODES.iter().find(|row| row.0 == opcode)?.1.clone(), inst.operands().collect())
            }
        };
        Some(Self {
            op,
            env: Env::DEFAULT,
            flags: flags_of(inst),
            operands,
            ty: inst.ty(),
            sealed: false,
        })
    }

    /// Another operation with this one's environment and flags.
    pub fn with(&self, op: Op, operands: &[Value<'m>], ty: Type<'m>) -> Self {
        Self { op, operands: operands.to_vec(), ty, ..*self }
    }

    /// The types of the result and of each operand.
    pub fn types(&self) -> impl Iterator<Item = Type<'m>> {
        [self.ty].into_iter().chain(self.operands.iter().map(|operand| operand.ty()))
    }

    pub fn formats(&self) -> impl Iterator<Item = Format> {
        self.types().filter_map(format)
    }

    /// Whether the rounding mode can change the result.
    pub fn rounds(&self) -> bool {
        let from_bits = self.operands.first().and_then(|operand| operand.ty().scalar().int_bits());
        let fits =
            from_bits.zip(format(self.ty)).is_some_and(|(bits, format)| bits <= format.precision());
        self.op.rounds() && !(fits && matches!(self.op, Op::FromSigned | Op::FromUnsigned))
    }

    pub fn is_correct(&self) -> bool {
        matches!(self.op, Op::Correct(_))
    }

    pub fn may_be_plain(&self, function: &FunctionEnv) -> bool {
        let is_nearest = self.env.dynamic_rounding == Some(Rounding::ToNearest);
        !self.is_correct()
            && self.env.may_be_plain(self.rounds(), function)
            && (is_nearest || !self.expansion_rounds())
    }

    /// Whether the operation is exact, and yet a back end's code for it is right only when rounding to nearest.
    pub fn expansion_rounds(&self) -> bool {
        match self.op {
            // It adds just under a half, and truncates.
            Op::Round => true,
            // It subtracts a bias, which gives -0 when rounding downward.
            Op::FromUnsigned => self.operands[0].ty().scalar().int_bits() >= Some(32),
            _ => false,
        }
    }

    /// The types that complete the name of the operation's intrinsic, plain or constrained.
    pub fn overloads(&self) -> Vec<Type<'m>> {
        match self.op.overloads() {
            Overloads::Result => vec![self.ty],
            Overloads::ResultAndFirst => vec![self.ty, self.operands[0].ty()],
            Overloads::ResultAndSecond => vec![self.ty, self.operands[1].ty()],
        }
    }

    pub fn signature(&self) -> Type<'m> {
        self.ty.function(&self.types().skip(1).collect::<Vec<_>>())
    }

    /// The intrinsic of an operation that is no instruction.
    pub fn intrinsic(&self, module: Module<'m>) -> Function<'m> {
        match &self.op {
            Op::Other(name) => {
                module.function(name).unwrap_or_else(|| module.add_function(name, self.signature()))
            }
            op => module
                .intrinsic(&format!("llvm.{op}"), &self.overloads())
                .expect("every operation is in LLVM"),
        }
    }
}

/// Inserts operations before one instruction.
pub struct Emitter<'m> {
    pub builder: Builder<'m>,
    pub module: Module<'m>,
    pub function: Function<'m>,
    pub function_env: FunctionEnv,
}

impl<'m> Emitter<'m> {
    pub fn before(inst: Inst<'m>) -> Self {
        let function = inst.function();
        Self {
            builder: Builder::before(inst),
            module: function.module(),
            function,
            function_env: function_env::of(function),
        }
    }

    /// The plain instruction if that is enough, and else a carrier.
    pub fn simplest(&self, operation: &Operation<'m>) -> Value<'m> {
        match !operation.sealed && operation.may_be_plain(&self.function_env) {
            true => self.plain(operation).into(),
            false => self.carrier(operation).into(),
        }
    }

    pub fn carrier(&self, operation: &Operation<'m>) -> Inst<'m> {
        let call = self.builder.call(
            carrier::declare(self.module, operation, &self.function_env),
            &operation.operands,
        );
        set_flags(call, operation.flags);
        function_env::mark(call, &self.function_env);
        call
    }

    /// The ordinary instruction, which drops the environment.
    pub fn plain(&self, operation: &Operation<'m>) -> Inst<'m> {
        let Self { builder, module, .. } = self;
        let inst = match (&operation.op, OPCODES.iter().find(|row| row.1 == operation.op)) {
            (Op::Compare { predicate, .. }, _) => builder
                .unfolded(&operation.operands, |x| builder.compare_floats(predicate.0, x[0], x[1])),
            (&Op::Class(mask), _) => {
                let value = operation.operands[0];
                self.call(IS_CLASS, &[value.ty()], &[value, module.int(32).constant(mask.into())])
            }
            (_, Some(&(opcode, _))) => builder.unfolded(&operation.operands, |x| match *x {
                [left, right] => builder.binary(opcode, left, right),
                _ => builder.cast(opcode, x[0], operation.ty),
            }),
            (_, None) => builder.call(operation.intrinsic(*module), &operation.operands),
        };
        set_flags(inst, operation.flags);
        inst
    }

    /// Calls an intrinsic that this build of LLVM is known to have.
    pub fn call(&self, name: &str, overloads: &[Type<'m>], arguments: &[Value<'m>]) -> Inst<'m> {
        let intrinsic =
            self.module.intrinsic(name, overloads).unwrap_or_else(|| panic!("LLVM has no {name}"));
        self.builder.call(intrinsic, arguments)
    }

    pub fn negate(&self, value: Value<'m>) -> Value<'m> {
        negated(value).unwrap_or_else(|| self.builder.negate(value))
    }
}

/// `x`, if `value` is `fneg x`.
pub fn negated(value: Value<'_>) -> Option<Value<'_>> {
    value.as_inst().filter(|inst| inst.opcode() == Opcode::LLVMFNeg).map(|inst| inst.operand(0))
}

/// Replaces an instruction by another form of the same operation, which keeps its metadata.
pub fn respell<'m>(old: Inst<'m>, new: Inst<'m>) {
    new.copy_attachments(old);
    new.detach(names::ENV_NODE);
    new.detach(names::SIGNALING);
    replace(old, new);
}

/// Replaces an instruction by a value, which takes over its name if it is an instruction without one.
pub fn replace<'m>(old: Inst<'m>, new: impl Into<Value<'m>>) {
    let (new, name) = (new.into(), old.name());
    old.replace_with(new);
    if new.as_inst().is_some() && new.name().is_empty() {
        new.set_name(&name);
    }
}
