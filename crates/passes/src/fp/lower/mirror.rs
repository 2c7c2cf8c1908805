//! Lets one directed mode serve both directions: `down(a + b)` is `-up(-a - b)`.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{Builder, Inst, Opcode, Value};
use tailor_model::fp::{Env, Op, Rounding};

use super::super::carrier;
use super::super::operation::{Emitter, negated, replace};

/// Rewrites each carrier to round the opposite way, and returns what each became.
pub fn all<'m>(carriers: &[Inst<'m>]) -> HashMap<Inst<'m>, Inst<'m>> {
    let mut seen = HashSet::new();
    let users = carriers.iter().flat_map(|carrier| carrier.users()).filter_map(Value::as_inst);
    let feeds_carrier =
        |phi: &Inst| phi.users().into_iter().filter_map(Value::as_inst).any(carrier::is_carrier);
    let phis: Vec<Inst> = users
        .filter(|&user| user.opcode() == Opcode::LLVMPHI && seen.insert(user))
        .filter(feeds_carrier)
        .collect();
    phis.into_iter().for_each(negate_phi);
    carriers.iter().map(|&carrier| (carrier, mirror(carrier))).collect()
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

fn mirror(inst: Inst<'_>) -> Inst<'_> {
    let mut operation = carrier::read(inst).expect("only carriers have a direction");
    let emitter = Emitter::before(inst);
    operation.env = Env {
        rounding: operation.env.rounding.map(Rounding::mirrored),
        dynamic_rounding: None,
        ..operation.env
    };
    // The operand whose negation costs least comes first.
    let cost = |value: Value| match value.as_inst() {
        _ if value.is_constant() || negated(value).is_some() => 0,
        // Two-address code needs a copy of a value that lives on.
        Some(operand) if operand.block() == inst.block() => 2 + u8::from(operand.users().len() > 1),
        _ => 1,
    };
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
    mirrored
}
