//! Lets one directed mode serve both directions: `down(a + b)` is `-up(-a - b)`.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Builder, Function, Inst, Opcode, Value};
use tailor_model::fp::{Env, Op, Predicate, Rounding};

use super::super::operation::{Emitter, Operation, negated, replace};
use super::super::{carrier, function_env};
use super::signs;
use crate::ir::float::format;

/// Whether the opposite direction can serve an operation.
pub fn is_possible(inst: Inst, operation: &Operation) -> bool {
    // The test of a root raises flags of its own, and must see subnormal numbers.
    let can_step = || {
        super::is_single_or_double(operation)
            && !operation.env.strict_except
            && operation.env.denormals == Env::DEFAULT.denormals
            && operation.env.may_add_exceptions(&function_env::of(inst.function()))
    };
    operation.op.odd_operands().is_some() || (operation.op == Op::Sqrt && can_step())
}

/// Rewrites each carrier to round the opposite way, and returns the carriers that each became.
pub fn all<'m>(function: Function<'m>, carriers: &[Inst<'m>]) -> HashMap<Inst<'m>, Vec<Inst<'m>>> {
    let mut seen = HashSet::new();
    let is_negated = |carrier: &&Inst| {
        carrier::read(**carrier).is_some_and(|operation| operation.op != Op::Sqrt)
    };
    let users = carriers
        .iter()
        .filter(is_negated)
        .flat_map(|carrier| carrier.users())
        .filter_map(Value::as_inst);
    let feeds_carrier =
        |phi: &Inst| phi.users().into_iter().filter_map(Value::as_inst).any(carrier::is_carrier);
    let phis: Vec<Inst> = users
        .filter(|&user| user.opcode() == Opcode::LLVMPHI && seen.insert(user))
        .filter(feeds_carrier)
        .collect();
    phis.into_iter().for_each(negate_phi);
    let (opposed, mut mirrored) = (HashSet::<&Inst>::from_iter(carriers), HashMap::new());
    // Only these are left when a negation that they use is erased.
    let steps = |inst: &Inst| {
        !opposed.is_empty() && (inst.opcode() == Opcode::LLVMSelect || carrier::is_carrier(*inst))
    };
    for inst in function.insts().filter(steps).collect::<Vec<_>>() {
        if opposed.contains(&inst) {
            mirrored.insert(inst, mirror(inst));
        } else {
            signs::cancel(inst);
        }
    }
    mirrored
}

/// Makes a phi carry the negation of its value, so that a running sum is not negated twice in each iteration.
fn negate_phi(phi: Inst) {
    let incoming: Vec<_> = phi.operands().zip(phi.incoming_blocks()).collect();
    let Some(first) = phi.block().first_insertion_point() else { return };
    if incoming.iter().any(|(_, block)| !block.has_plain_edges()) {
        return;
    }
    // Edges from one block must bring one value.
    let mut negations = HashMap::new();
    let incoming: Vec<_> = incoming
        .into_iter()
        .map(|(value, block)| {
            let end = block.terminator().expect("a block ends");
            (*negations.entry(block).or_insert_with(|| Builder::before(end).negate(value)), block)
        })
        .collect();
    let negation = Builder::before(phi).phi(phi.ty(), &incoming);
    replace(phi, Builder::before(first).negate(negation.into()));
}

fn mirror(inst: Inst<'_>) -> Vec<Inst<'_>> {
    let mut operation = carrier::read(inst).expect("only carriers have a direction");
    let emitter = Emitter::before(inst);
    operation.env = Env {
        rounding: operation.env.rounding.map(Rounding::mirrored),
        dynamic_rounding: None,
        ..operation.env
    };
    if operation.op == Op::Sqrt {
        return stepped_root(&emitter, inst, &operation);
    }
    // The operand whose negation costs least comes first.
    let cost = |value| signs::cost(value, inst);
    let operands = &mut operation.operands;
    if matches!(operation.op, Op::Add | Op::Mul | Op::Fma) && cost(operands[1]) < cost(operands[0])
    {
        operands.swap(0, 1);
    }
    match operation.op {
        Op::Add => (operation.op, operands[0]) = (Op::Sub, emitter.negate(operands[0])),
        Op::Sub => match negated(operands[0]) {
            Some(positive) => (operation.op, operands[0]) = (Op::Add, positive),
            None => operands.swap(0, 1),
        },
        ref op => op
            .odd_operands()
            .into_iter()
            .flatten()
            .for_each(|&index| operands[index] = emitter.negate(operands[index])),
    }
    let mirrored = emitter.carrier(&operation);
    let negations =
        inst.users().into_iter().filter(|&user| negated(user).is_some()).filter_map(Value::as_inst);
    negations.for_each(|negation| negation.replace_with(mirrored));
    replace(inst, emitter.builder.negate(mirrored.into()));
    vec![mirrored]
}

/// A root has no mirror image. But its two roundings are neighbours, and differ just if its square is not the operand.
/// The square is rounded the same way as the root, which cannot hide that.
fn stepped_root<'m>(
    emitter: &Emitter<'m>,
    old: Inst<'m>,
    opposite: &Operation<'m>,
) -> Vec<Inst<'m>> {
    let (builder, ty) = (&emitter.builder, opposite.ty);
    let root = emitter.carrier(opposite);
    let square = emitter.carrier(&Operation::new(Op::Mul, opposite.env, &[root.into(); 2], ty));
    let (misses, step) = match opposite.env.rounding {
        Some(Rounding::Upward) => (Predicate::LESS.swapped(), Opcode::LLVMAdd),
        _ => (Predicate::LESS, Opcode::LLVMSub),
    };
    let int =
        ty.with_scalar(emitter.module.int(format(ty).expect("a root is floating-point").bits()));
    let is_inexact = builder.compare_floats(misses.0, square.into(), opposite.operands[0]);
    let minus_one = builder.cast(Opcode::LLVMSExt, is_inexact, int);
    let bits = builder.binary(step, builder.cast(Opcode::LLVMBitCast, root.into(), int), minus_one);
    replace(old, builder.cast(Opcode::LLVMBitCast, bits, ty));
    vec![root, square]
}
