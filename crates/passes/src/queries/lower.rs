//! Turns the remaining queries into tests of the state that the run-time code fills in.

use std::collections::{HashMap, HashSet};
use std::iter::successors;

use tailor_llvm::{Block, Builder, Inst, IntPredicate, Opcode, Ordering, Value};
use tailor_model::arch::StateWords;

use super::runtime::Runtime;
use crate::ir::{is_dispatcher, names, weights};
use crate::pass::{Context, Pass, When};

pub const LOWER: Pass = Pass {
    name: "tailor-lower-queries",
    about: "Turn CPU queries into run-time tests, and add the code that detects the CPU",
    when: When::Finishing,
    run,
};

/// How many blocks in a row share one reading of the state.
const MAX_CHAIN: usize = 16;

fn run(cx: &Context) {
    let mut runtime = None;
    let queries = super::declared(cx);
    let readers = readers(&queries.iter().flat_map(|(query, _)| query.call_sites()).collect());
    let mut read_at = HashMap::new();
    let mut answers = Vec::new();
    for &(declaration, wanted) in &queries {
        let Some(machine) = cx.machine() else { return };
        let baseline = cx.baseline(machine);
        for call in declaration.call_sites() {
            let function = call.function();
            let runtime = *runtime.get_or_insert_with(|| Runtime::of(cx, machine, function));
            // These were inferred while the query looked pure.
            ["memory", "nosync", "speculatable"]
                .into_iter()
                .for_each(|name| function.attributes().remove(name));
            let present = super::assumed(cx, machine, function, wanted);
            let is_start_up_check = baseline.contains(wanted) && !is_dispatcher(function);
            let (call, reader) = if is_start_up_check {
                let moved = set_apart(call, runtime);
                (moved, moved)
            } else {
                (call, readers[&call])
            };
            let (first_word, first_load) =
                *read_at.entry(reader).or_insert_with(|| ready_word(runtime, reader));
            let mask = machine.arch.test_words(wanted, present);
            if mask[1..].iter().any(|&bits| bits != 0) {
                // The first word vouches for the others. Alone it needs no barrier.
                first_load.set_atomic(Ordering::LLVMAtomicOrderingAcquire);
            }
            answers.push((call, test(runtime, call, first_word, mask)));
        }
    }
    answers.into_iter().for_each(|(call, answer)| call.replace_with(answer));
    queries.into_iter().for_each(|(declaration, _)| _ = declaration.erase_if_unused());
}

/// For each query, the one that reads the state for it: the first on the only way there.
fn readers<'m>(queries: &HashSet<Inst<'m>>) -> HashMap<Inst<'m>, Inst<'m>> {
    let blocks: HashSet<_> = queries.iter().map(|query| query.block()).collect();
    let first_in =
        |&block: &Block<'m>| Some((block, block.insts().find(|it| queries.contains(it))?));
    let first: HashMap<_, _> = blocks.iter().filter_map(first_in).collect();
    let before = |block: &Block<'m>| match block.predecessors()[..] {
        [only] => first.contains_key(&only).then_some(only),
        _ => None,
    };
    // Unreachable blocks may go round in a circle.
    let top = |query: Inst<'m>| successors(Some(query.block()), before).take(MAX_CHAIN).last();
    queries.iter().filter_map(|&query| Some((query, first[&top(query)?]))).collect()
}

/// Moves a query into a function for the oldest CPU, and returns it there. Its own function's
/// target could test the bits with the very instructions that it asks about.
fn set_apart<'m>(query: Inst<'m>, runtime: Runtime<'m>) -> Inst<'m> {
    let check = query.function().module().add_function(names::CHECK.text, query.called_signature());
    check.make_local();
    runtime.compile_alike(check);
    for name in ["noinline", "nounwind", "noprofile", "nosanitize_coverage"] {
        check.attributes().add(name);
    }
    let builder = Builder::at_end(check.add_block());
    let moved = builder.call(query.callee().expect("a query is called directly"), &[]);
    builder.ret(Some(moved.into()));
    query.set_callee(check);
    moved
}

fn load_word<'m>(builder: &Builder<'m>, runtime: Runtime<'m>, index: usize) -> Inst<'m> {
    let module = runtime.state.module();
    let word = module.int(32);
    let address = builder.element_address(word, runtime.state.into(), word.constant(index as u64));
    let load = builder.load(word, address);
    load.set_atomic(Ordering::LLVMAtomicOrderingMonotonic);
    load.set_metadata("nosanitize", Some(module.metadata_node(&[])));
    load
}

/// The state's first word just before `place`, after detecting the CPU if nobody has yet,
/// and the load that reads it.
fn ready_word<'m>(runtime: Runtime<'m>, place: Inst<'m>) -> (Value<'m>, Inst<'m>) {
    let head = place.block();
    let rest = place.split_block();
    head.terminator().expect("splitting leaves a branch").erase();

    let first_time = head.function().add_block();
    let builder = Builder::at_end(first_time).located_at(place);
    let detected = builder.call(runtime.ask, &[]);
    builder.jump(rest);

    let builder = Builder::at_end(head).located_at(place);
    let load = load_word(&builder, runtime, 0);
    let word = *load;
    let is_unset = builder.compare(IntPredicate::LLVMIntEQ, word, word.ty().zero());
    weights::set(builder.branch(is_unset, first_time, rest), [1, 1 << 20]);
    (*Builder::before(place).phi(word.ty(), &[(word, head), (*detected, first_time)]), load)
}

/// Whether the state has every bit of `mask`.
fn test<'m>(
    runtime: Runtime<'m>,
    place: Inst<'m>,
    first_word: Value<'m>,
    mask: StateWords,
) -> Value<'m> {
    let builder = Builder::before(place);
    let has_bits = |(index, bits): (usize, u32)| {
        let word = if index == 0 { first_word } else { *load_word(&builder, runtime, index) };
        let bits = word.ty().constant(bits.into());
        builder.compare(IntPredicate::LLVMIntEQ, builder.binary(Opcode::LLVMAnd, word, bits), bits)
    };
    let tests = mask.into_iter().enumerate().filter(|&(_, bits)| bits != 0).map(has_bits);
    tests
        .reduce(|all, next| builder.binary(Opcode::LLVMAnd, all, next))
        .unwrap_or(place.ty().constant(1))
}
