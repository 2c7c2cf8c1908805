//! Runs AVX's masked stores only where some lanes are stored and some are not.
//!
//! On AMD's CPUs one takes as long as a dozen plain stores, even with no lane set. A scalar loop whose
//! branch always goes one way would be the faster.

use tailor_llvm::{Analysis, Block, Builder, Inst, IntPredicate, Opcode, Value};

use crate::ir::is_raised;
use crate::pass::{Context, Pass, When};

pub const MASKED_STORES: Pass = Pass {
    name: "tailor-guard-masked-stores",
    about: "Skip or simplify a clone's masked stores where all lanes agree",
    when: When::Finishing,
    run,
};

/// Each access is compared with each store that it may pass, so their number is limited.
const MAX_GROUP: usize = 32;

fn run(cx: &Context) {
    for function in cx.module.definitions().into_iter().filter(|&it| is_raised(it)) {
        let Some(machine) = cx.machine() else { return };
        let is_slow = machine.has(function, "avx") && !machine.has(function, "avx512vl");
        if is_slow && function.insts().any(is_masked_store) {
            let analysis = cx.host.analyze(function);
            let groups: Vec<_> =
                function.blocks().flat_map(|block| groups(&analysis, block)).collect();
            let halves: Vec<_> = groups.iter().map(|group| halves(&analysis, group)).collect();
            drop(analysis);
            for (mut group, halves) in groups.into_iter().zip(halves) {
                gather(&group);
                halves.into_iter().for_each(|pair| merge(&mut group, pair));
                let runs = group.chunk_by(|&store, &next| store.next() == Some(next));
                runs.collect::<Vec<_>>().into_iter().for_each(guard);
            }
        }
    }
}

fn is_masked_store(inst: Inst) -> bool {
    inst.intrinsic_name() == Some("llvm.masked.store")
}

fn mask(store: Inst<'_>) -> Value<'_> {
    store.operand(2)
}

/// The runs of masked stores that can all wait for the last of them.
fn groups<'m>(analysis: &Analysis<'m>, block: Block<'m>) -> Vec<Vec<Inst<'m>>> {
    let (mut groups, mut open) = (Vec::new(), Vec::<Inst>::new());
    for inst in block.insts() {
        let joins = is_masked_store(inst) && !mask(inst).is_constant();
        let blocks = |&store: &Inst<'m>| {
            if joins {
                mask(store).ty() != mask(inst).ty() || open.len() == MAX_GROUP
            } else if inst.has_effects() && inst.opcode() != Opcode::LLVMStore {
                true
            } else {
                inst.touches_memory()
                    && !reads_other_lanes(inst, store)
                    && analysis.may_conflict(store, inst)
            }
        };
        if open.iter().any(blocks) {
            groups.push(std::mem::take(&mut open));
        }
        open.extend(joins.then_some(inst));
    }
    groups.extend((!open.is_empty()).then_some(open));
    groups
}

fn reads_other_lanes<'m>(load: Inst<'m>, store: Inst<'m>) -> bool {
    load.intrinsic_name() == Some("llvm.masked.load")
        && load.ty() == store.operand(0).ty()
        && load.operand(0) == store.operand(1)
        && are_opposite(load.operand(1), mask(store))
}

fn are_opposite<'m>(first: Value<'m>, second: Value<'m>) -> bool {
    let negates = |value: Value<'m>, other| {
        value.as_inst().is_some_and(|inst| {
            inst.opcode() == Opcode::LLVMXor
                && inst.operand(0) == other
                && inst.operand(1).as_bits() == Some(1)
        })
    };
    // A floating-point predicate has a bit for each of the four outcomes.
    let are_inverse = first.as_inst().zip(second.as_inst()).is_some_and(|(one, other)| {
        one.float_predicate().zip(other.float_predicate()).is_some_and(|(a, b)| a ^ b == 15)
            && one.operands().eq(other.operands())
    });
    are_inverse || negates(first, second) || negates(second, first)
}

/// The pairs that fill a vector between them, where the first can wait for the second.
fn halves<'m>(analysis: &Analysis<'m>, group: &[Inst<'m>]) -> Vec<[Inst<'m>; 2]> {
    let mut pairs: Vec<[Inst; 2]> = Vec::new();
    for (index, &first) in group.iter().enumerate() {
        let second = group[index + 1..].iter().find(|&&next| analysis.may_conflict(first, next));
        let completes = |&&second: &&Inst<'m>| {
            first.operand(1) == second.operand(1)
                && first.operand(0).ty() == second.operand(0).ty()
                && are_opposite(mask(first), mask(second))
                && !pairs.iter().flatten().any(|&taken| taken == first || taken == second)
        };
        pairs.extend(second.filter(completes).map(|&second| [first, second]));
    }
    pairs
}

fn gather(group: &[Inst]) {
    group.windows(2).rev().for_each(|pair| pair[0].move_before(pair[1]));
}

/// Puts one plain store in the place of the second.
fn merge<'m>(group: &mut Vec<Inst<'m>>, [first, second]: [Inst<'m>; 2]) {
    let builder = Builder::before(second);
    let whole = builder.select(mask(first), first.operand(0), second.operand(0));
    store_whole(&builder, whole, second);
    group.retain(|&store| store != first && store != second);
    first.erase();
    second.erase();
}

fn store_whole<'m>(builder: &Builder<'m>, value: Value<'m>, store: Inst<'m>) {
    builder.store(value, store.operand(1)).set_alignment(1);
}

fn guard<'m>(stores: &[Inst<'m>]) {
    let (Some(&first), Some(&last)) = (stores.first(), stores.last()) else { return };
    let (head, function) = (first.block(), first.function());
    let masked = first.split_block();
    let rest = last.next().expect("a store does not end a block").split_block();
    head.terminator().expect("splitting leaves a branch").erase();

    let lanes = function.module().int(mask(first).ty().lanes().expect("a mask is a vector"));
    let compare = |builder: &Builder<'m>, opcode, with| {
        let masks = stores.iter().map(|&store| mask(store));
        let joint =
            masks.reduce(|all, next| builder.binary(opcode, all, next)).unwrap_or(mask(first));
        let bits = builder.cast(Opcode::LLVMBitCast, joint, lanes);
        builder.compare(IntPredicate::LLVMIntEQ, bits, with)
    };
    let (some, all) = (function.add_block(), function.add_block());
    let builder = Builder::at_end(head).located_at(first);
    builder.branch(compare(&builder, Opcode::LLVMOr, lanes.zero()), rest, some);
    let builder = Builder::at_end(some).located_at(first);
    builder.branch(compare(&builder, Opcode::LLVMAnd, lanes.of_bits(u128::MAX)), all, masked);
    let builder = Builder::at_end(all).located_at(first);
    stores.iter().for_each(|&store| store_whole(&builder, store.operand(0), store));
    builder.jump(rest);
}
