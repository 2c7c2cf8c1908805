//! Does the two divisions of an interval's bounds in one instruction, as the divider takes two lanes in the time of one.
//!
//! LLVM pairs plain divisions. It cannot pair carriers of opposite directions.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst, Opcode, Value};
use tailor_model::fp::{Env, Op, Rounding};

use super::super::carrier;
use super::super::operation::{Emitter, Operation, replace};
use super::target::Target;

/// How many instructions after a division are searched for its partner.
const REACH: usize = 32;

pub fn run(function: Function, target: &dyn Target) {
    let mut paired = HashSet::new();
    let divisions: Vec<Inst> =
        function.insts().filter(|&inst| division(inst, target).is_some()).collect();
    for first in divisions {
        if !paired.contains(&first) && !continues_recurrence(first) {
            paired.extend(pair(first, target));
        }
    }
}

fn division<'m>(inst: Inst<'m>, target: &dyn Target) -> Option<Operation<'m>> {
    carrier::read(inst).filter(|operation| {
        operation.op == Op::Div
            && operation.env.mode_to_establish().is_some_and(|mode| mode.mirrored() != mode)
            && !operation.ty.is_vector()
            && super::is_single_or_double(operation)
            && !target.can_embed(operation)
    })
}

/// Whether an operand may come from the last iteration. Packing the lanes would then lengthen the loop's slowest chain.
fn continues_recurrence(division: Inst) -> bool {
    let (mut open, mut seen) = (vec![division], HashSet::new());
    while let Some(inst) = open.pop() {
        if inst.opcode() == Opcode::LLVMPHI || seen.len() > REACH {
            return true;
        }
        let operands =
            inst.operands().filter(|operand| operand.ty().holds_float()).filter_map(Value::as_inst);
        open.extend(
            operands.filter(|&operand| operand.block() == division.block() && seen.insert(operand)),
        );
    }
    false
}

/// Returns the partner, which is gone.
fn pair<'m>(first: Inst<'m>, target: &dyn Target) -> Option<Inst<'m>> {
    // What uses the first result before the second division moves after that.
    let mut waiting = vec![first];
    for inst in std::iter::successors(first.next(), |inst| inst.next()).take(REACH) {
        let waits = inst
            .operands()
            .any(|operand| waiting.iter().any(|&other| Value::from(other) == operand));
        if inst.has_effects() && inst.opcode() != Opcode::LLVMStore {
            return None;
        } else if waits {
            (!inst.touches_memory()).then(|| waiting.push(inst))?;
        } else if let Some(second) = division(inst, target)
            && let Some(results) =
                together(&Emitter::before(inst), &division(first, target)?, &second)
        {
            waiting[1..].iter().for_each(|user| user.move_before(inst));
            replace(first, results[0]);
            replace(inst, results[1]);
            return Some(inst);
        }
    }
    None
}

fn together<'m>(
    emitter: &Emitter<'m>,
    first: &Operation<'m>,
    second: &Operation<'m>,
) -> Option<[Value<'m>; 2]> {
    let mirrored = Env { rounding: first.env.rounding.map(Rounding::mirrored), ..first.env };
    (first.ty == second.ty && mirrored.may_combine(&second.env, &emitter.function_env))
        .then_some(())?;
    let (builder, ty) = (&emitter.builder, first.ty.vector(2));
    let is_down = [first, second].map(|half| half.env.rounding == Some(Rounding::Downward));
    let signed = |lane: usize, value| if is_down[lane] { emitter.negate(value) } else { value };
    let lanes = |[low, high]: [Value<'m>; 2]| {
        builder.set_lane(builder.set_lane(ty.poison(), 0, low), 1, high)
    };
    let dividends = lanes([signed(0, first.operands[0]), signed(1, second.operands[0])]);
    let divisors = lanes([first.operands[1], second.operands[1]]);
    let env = Env { rounding: Some(Rounding::Upward), ..first.env };
    let both = emitter.carrier(&Operation::new(Op::Div, env, &[dividends, divisors], ty)).into();
    Some([signed(0, builder.get_lane(both, 0)), signed(1, builder.get_lane(both, 1))])
}
