//! The fast-math identities that combine several operations, plain or carried.
//!
//! LLVM has most of them for plain operations, but it wants `nsz` for reassociation, and often looks only at the flags
//! of the outermost operation. Here every operation involved must allow the rewrite, and the result has the flags that
//! they share.

use std::collections::HashSet;
use std::iter::successors;

use tailor_llvm::{Function, Inst, Opcode, Value};
use tailor_model::fp::{FastMath, Op};

use super::operation::{Emitter, Operation, constant, number, replace};
use super::simplify::{folded, is, known_mode};
use crate::ir::float::flags_of;
use crate::pass::Context;

pub fn run<'m>(_: &Context<'_, 'm>, function: Function<'m>) -> bool {
    if function.attributes().has("optnone") {
        return false;
    }
    let is_candidate = |inst: &Inst| {
        matches!(
            inst.opcode(),
            Opcode::LLVMFAdd | Opcode::LLVMFSub | Opcode::LLVMFDiv | Opcode::LLVMCall
        ) && flags_of(*inst) != FastMath::empty()
    };
    let mut absorbed = HashSet::new();
    let mut changed = false;
    for inst in function.insts().filter(is_candidate).collect::<Vec<_>>() {
        let mut current = Some(inst);
        while let Some((inst, outer)) = current.and_then(|inst| Some((inst, Operation::of(inst)?)))
        {
            let emitter = Emitter::before(inst);
            let site = Site { emitter: &emitter, inst, outer };
            let Some(value) = site.rewrite() else { break };
            absorbed.extend(site.outer.operands.iter().filter_map(|operand| operand.as_inst()));
            absorbed.remove(&inst);
            current = value.as_inst().filter(|new| new.next() == Some(inst) && !new.is_used());
            replace(inst, value);
            changed = true;
        }
    }
    let absorbed: Vec<Inst> =
        function.insts().filter(|inst| changed && absorbed.contains(inst)).collect();
    for inst in absorbed.into_iter().rev() {
        if !inst.is_used()
            && Operation::of(inst).is_some_and(|operation| !operation.env.strict_except)
        {
            inst.erase();
        }
    }
    changed
}

fn may_reassociate(flags: FastMath) -> bool {
    flags.contains(FastMath::ALGEBRA) || flags.contains(FastMath::REASSOC | FastMath::NSZ)
}

struct Site<'a, 'm> {
    emitter: &'a Emitter<'m>,
    inst: Inst<'m>,
    outer: Operation<'m>,
}

/// `factor * base`, and the flags of the operation that computed it.
struct Multiple<'m> {
    base: Value<'m>,
    factor: Value<'m>,
    flags: FastMath,
}

impl<'m> Site<'_, 'm> {
    fn rewrite(&self) -> Option<Value<'m>> {
        let env = &self.outer.env;
        if !env.may_add_exceptions(&self.emitter.function_env)
            || !env.may_skip_canonicalization()
            || !self.inst.is_used()
        {
            return None;
        }
        let &[left, right] = &*self.outer.operands else { return None };
        let either_order = |rule: fn(&Self, Value<'m>, Value<'m>) -> Option<Value<'m>>| {
            rule(self, left, right).or_else(|| rule(self, right, left))
        };
        match self.outer.op {
            Op::Add => either_order(Self::regroup).or_else(|| self.redistribute(left, right)),
            Op::Sub => self.swap_difference(left, right).or_else(|| self.cancel(left, right)),
            Op::Div => self.reciprocal(left, right),
            _ => None,
        }
    }

    /// The operation `op` that computes `value`, if it may be combined with the outer one.
    fn inner(&self, value: Value<'m>, op: &Op) -> Option<Operation<'m>> {
        let inner = Operation::of(value.as_inst()?).filter(|inner| inner.op == *op)?;
        self.outer.env.may_combine(&inner.env, &self.emitter.function_env).then_some(inner)
    }

    fn reassociable(&self, value: Value<'m>, op: &Op) -> Option<Operation<'m>> {
        self.inner(value, op).filter(|inner| may_reassociate(inner.flags & self.outer.flags))
    }

    fn emit(&self, op: Op, operands: [Value<'m>; 2], flags: FastMath) -> Value<'m> {
        self.emitter.simplest(&Operation {
            flags: flags & self.outer.flags,
            ..self.outer.with(op, &operands, self.outer.ty)
        })
    }

    /// A new constant, unless it depends on an unknown mode or is subnormal, infinite or a NaN.
    fn evaluate(&self, op: Op, operands: [Value<'m>; 2]) -> Option<Value<'m>> {
        let may_be_zero = op == Op::Add;
        let operation = self.outer.with(op, &operands, self.outer.ty);
        let (value, _) = folded(&operation, known_mode(&operation, &self.emitter.function_env))?;
        let mut lanes = (0..value.ty().fixed_lanes().unwrap_or(1))
            .map(|lane| constant(value.constant_lane(lane)?));
        lanes
            .all(|lane| {
                lane.is_some_and(|lane| lane.is_normal() || (may_be_zero && lane.is_zero()))
            })
            .then_some(value)
    }

    /// `(x + y) + z` is `x + (y + z)`, where `y + z` is a constant or is computed anyway.
    fn regroup(&self, sum: Value<'m>, z: Value<'m>) -> Option<Value<'m>> {
        let inner = self.reassociable(sum, &Op::Add)?;
        let (first, second) = (inner.operands[0], inner.operands[1]);
        [(first, second), (second, first)].into_iter().find_map(|(x, y)| {
            // Reusing a sum must make the inner one dead, or the next rewrite could undo this one.
            let reused = || {
                self.computed_sum(y, z)
                    .filter(|&rest| rest != sum && rest.is_used() && sum.users().len() == 1)
            };
            let rest = self.evaluate(Op::Add, [y, z]).or_else(reused)?;
            Some(self.emit(Op::Add, [x, rest], inner.flags))
        })
    }

    /// An instruction shortly before this one that computes `y + z`.
    fn computed_sum(&self, y: Value<'m>, z: Value<'m>) -> Option<Value<'m>> {
        const WINDOW: usize = 32;
        let precedes = |inst: Inst<'m>| {
            successors(inst.next(), |at| at.next()).take(WINDOW).any(|at| at == self.inst)
        };
        let matches = |sum: Operation<'m>| {
            (sum.operands == [y, z] || sum.operands == [z, y])
                && self.outer.flags.contains(sum.flags)
        };
        let users = [y, z].into_iter().find(|operand| !operand.is_constant())?.users();
        let mut nearby =
            users.into_iter().take(WINDOW).filter(|user| user.as_inst().is_some_and(precedes));
        nearby.find(|&user| user != z && self.reassociable(user, &Op::Add).is_some_and(matches))
    }

    /// `(x + y) - y` is `x`.
    fn cancel(&self, sum: Value<'m>, y: Value<'m>) -> Option<Value<'m>> {
        let inner = self.reassociable(sum, &Op::Add)?;
        Some(inner.operands[1 - inner.operands.iter().position(|&operand| operand == y)?])
    }

    fn multiple(&self, value: Value<'m>) -> Option<Multiple<'m>> {
        if let Some(product) = self.reassociable(value, &Op::Mul) {
            let index = product.operands.iter().position(|operand| operand.is_constant())?;
            return Some(Multiple {
                base: product.operands[1 - index],
                factor: product.operands[index],
                flags: product.flags,
            });
        }
        let twice =
            self.reassociable(value, &Op::Add).filter(|sum| sum.operands[0] == sum.operands[1])?;
        Some(Multiple {
            base: twice.operands[0],
            factor: number(value.ty(), 2.0)?,
            flags: twice.flags,
        })
    }

    /// `x * C + x` is `x * (C + 1)`, and `x * C + (x + x)` is `x * (C + 2)`.
    fn redistribute(&self, left: Value<'m>, right: Value<'m>) -> Option<Value<'m>> {
        let once = |base: Value<'m>| {
            Some(Multiple { base, factor: number(base.ty(), 1.0)?, flags: FastMath::FAST })
        };
        let (a, b) = match (self.multiple(left), self.multiple(right)) {
            (Some(a), Some(b)) if a.base == b.base => (a, b),
            (Some(a), _) if a.base == right => (a, once(right)?),
            (_, Some(b)) if b.base == left => (once(left)?, b),
            _ => return None,
        };
        let factor = self.evaluate(Op::Add, [a.factor, b.factor])?;
        Some(self.emit(Op::Mul, [a.base, factor], a.flags & b.flags))
    }

    /// `0 - (x - y)` is `y - x`, in the modes that treat both signs alike.
    fn swap_difference(&self, zero: Value<'m>, difference: Value<'m>) -> Option<Value<'m>> {
        let inner = self.inner(difference, &Op::Sub).filter(|_| is(zero, 0.0) || is(zero, -0.0))?;
        let mode = known_mode(&inner, &self.emitter.function_env)?;
        let allowed = mode.mirrored() == mode && self.outer.flags.contains(FastMath::NSZ);
        allowed.then(|| self.emit(Op::Sub, [inner.operands[1], inner.operands[0]], inner.flags))
    }

    /// `x / C` is `x * (1 / C)`.
    fn reciprocal(&self, x: Value<'m>, divisor: Value<'m>) -> Option<Value<'m>> {
        let one = number(x.ty(), 1.0).filter(|_| self.outer.flags.contains(FastMath::ARCP))?;
        Some(self.emit(Op::Mul, [x, self.evaluate(Op::Div, [one, divisor])?], FastMath::FAST))
    }
}
