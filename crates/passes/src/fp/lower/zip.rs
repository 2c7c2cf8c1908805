//! Computes interleaved lanes in place.
//!
//! For an array of pairs, such as intervals, the vectorizer separates the two members, computes on each, and shuffles
//! the results together. Where both compute alike, one operation on the unseparated lanes does it all. LLVM sees that
//! for plain operations. This sees it for carriers, even if one member rounds downward and the other upward.

use tailor_llvm::{Block, Function, Inst, Opcode, Value};
use tailor_model::fp::{Env, Rounding};

use super::super::operation::{Emitter, Operation, replace};
use super::super::{calls, carrier, function_env};
use crate::ir::float::format;

pub fn run(function: Function) {
    // Operations move down to their shuffle, so nothing in its block may change a mode.
    let is_calm =
        |block: &Block| !block.insts().any(|inst| inst.is_call() && calls::may_change_modes(inst));
    let insts = function.blocks().filter(is_calm).flat_map(Block::insts);
    let shuffles: Vec<Inst> =
        insts.filter(|inst| inst.opcode() == Opcode::LLVMShuffleVector).collect();
    let mut changed = false;
    for shuffle in shuffles {
        let (Some(lanes), pair) =
            (shuffle.picked_lanes(), [shuffle.operand(0), shuffle.operand(1)])
        else {
            continue;
        };
        let zipper = Zipper { emitter: Emitter::before(shuffle), shuffle, lanes };
        if zipper.operations(pair).is_some() && zipper.is_zippable(pair) {
            replace(shuffle, zipper.zip(pair, false));
            changed = true;
        }
    }
    let env = function_env::of(function);
    for (inst, operation) in carrier::all(function).into_iter().rev().filter(|_| changed) {
        if !inst.is_used() && operation.env.may_delete(&env) {
            inst.erase();
        }
    }
}

struct Zipper<'m> {
    emitter: Emitter<'m>,
    shuffle: Inst<'m>,
    lanes: Vec<u32>,
}

type Pair<'m> = [Value<'m>; 2];

fn operand_pairs<'m>([first, second]: &[Operation<'m>; 2]) -> impl Iterator<Item = Pair<'m>> {
    first.operands.iter().zip(&second.operands).map(|(&first, &second)| [first, second])
}

impl<'m> Zipper<'m> {
    /// The operations that compute a pair, if one operation can stand for both where the shuffle is.
    fn operations(&self, pair: Pair<'m>) -> Option<[Operation<'m>; 2]> {
        let read = |value: Value<'m>| {
            let inst = value
                .as_inst()
                .filter(|inst| inst.block() == self.shuffle.block() && inst.users().len() == 1)?;
            carrier::read(inst).filter(|operation| operation.types().all(|ty| ty == operation.ty))
        };
        let (first, second) = (read(pair[0])?, read(pair[1])?);
        let mirrored = Env { rounding: first.env.rounding.map(Rounding::mirrored), ..first.env };
        let alike = first.op == second.op
            && first.op.odd_operands().is_some()
            && !first.sealed
            && !second.sealed
            && super::is_single_or_double(&first);
        let env = if mirrored == second.env { mirrored } else { first.env };
        (alike && env.may_combine(&second.env, &self.emitter.function_env))
            .then_some([first, second])
    }

    /// The vector that both members are shuffled out of, and the lanes of it that their zip has.
    fn common_source(&self, pair: Pair<'m>) -> Option<(Value<'m>, Vec<u32>)> {
        let [first, second] =
            pair.map(|value| value.as_inst().and_then(|inst| Some((inst, inst.picked_lanes()?))));
        let ((first, first_lanes), (second, second_lanes)) = (first?, second?);
        let (source, both) = (first.operand(0), [first_lanes, second_lanes].concat());
        let is_alone = source == second.operand(0)
            && both.iter().all(|&lane| Some(lane) < source.ty().lanes());
        is_alone.then(|| (source, self.lanes.iter().map(|&lane| both[lane as usize]).collect()))
    }

    fn is_zippable(&self, pair: Pair<'m>) -> bool {
        let is_invariant =
            |value: &Value| value.as_inst().is_none_or(|inst| inst.block() != self.shuffle.block());
        match self.operations(pair) {
            Some(operations) => operand_pairs(&operations).all(|pair| self.is_zippable(pair)),
            None => self.common_source(pair).is_some() || pair.iter().all(is_invariant),
        }
    }

    /// The shuffle of a pair. With `negate`, the lanes from its first member are negated.
    fn zip(&self, pair: Pair<'m>, negate: bool) -> Value<'m> {
        let builder = &self.emitter.builder;
        let pick = |first, second, lanes: &[u32]| {
            builder.pick_lanes(first, second, lanes.iter().copied().map(Some))
        };
        let (value, is_negated) = match (self.operations(pair), self.common_source(pair)) {
            (Some(operations), _) => {
                let [first, second] = &operations;
                let is_mirrored = first.env != second.env;
                let is_odd =
                    |index| first.op.odd_operands().is_some_and(|odd| odd.contains(&index));
                let operands = operand_pairs(&operations)
                    .enumerate()
                    .map(|(index, pair)| self.zip(pair, is_mirrored && is_odd(index)));
                let operands: Vec<_> = operands.collect();
                let wide = Operation {
                    flags: first.flags & second.flags,
                    ..second.with(first.op.clone(), &operands, operands[0].ty())
                };
                (self.emitter.carrier(&wide).into(), is_mirrored)
            }
            (None, Some((source, lanes))) => (pick(source, source.ty().poison(), &lanes), false),
            (None, None) => (pick(pair[0], pair[1], &self.lanes), false),
        };
        if negate == is_negated {
            return value;
        }
        let width = format(value.ty()).expect("carriers with signs are floating-point").bits();
        let int = self.emitter.module.int(width);
        let sign =
            |&lane: &u32| int.of_bits(u128::from(Some(lane) < pair[0].ty().lanes()) << (width - 1));
        let signs = Value::constant_vector(&self.lanes.iter().map(sign).collect::<Vec<_>>());
        let flipped = builder.binary(
            Opcode::LLVMXor,
            builder.cast(Opcode::LLVMBitCast, value, signs.ty()),
            signs,
        );
        builder.cast(Opcode::LLVMBitCast, flipped, value.ty())
    }
}
