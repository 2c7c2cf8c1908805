//! Lets a loop over `sqrt` or a correctly rounded function vectorize, although those set `errno`.
//!
//! The loop only notes its last failure, which is reported once the loop has ended.

use std::collections::HashSet;
use std::ops::Range;

use tailor_llvm::{
    Analysis, Block, Builder, Function, Inst, IntPredicate, Loop, Opcode, Prototype, RealPredicate,
    Type, TypeKind, Value,
};
use tailor_model::fp::elementary::Failures;
use tailor_model::options::CloneMode;

use crate::cloning::vectorizable;
use crate::fp;
use crate::fp::errno::{self, Conditions};
use crate::ir::{Facts, Symbols, add_detour, add_variable, copy_loop, hints, names, weights};
use crate::pass::{Context, Pass, When};

pub const ERRNO: Pass = Pass {
    name: "tailor-vectorize-sqrt",
    about: "Set errno after a loop over math functions, so that the loop can vectorize",
    when: When::Finishing,
    run: |cx| run(cx),
};

/// An access that moves on so many times covers more than an `int`, and so is not to `errno`.
const REPEATS_PAST_ERRNO: u64 = 5;

struct Deferred<'m> {
    /// The branch into the loop. Its block may be another loop's exit, which gets split.
    entrance: Inst<'m>,
    blocks: Vec<Block<'m>>,
    exits: Vec<Block<'m>>,
    /// The calls that may set `errno`, in the order that they run.
    calls: Vec<Inst<'m>>,
    /// The type of the note.
    note: Type<'m>,
    /// Whether the failures differ, and so the note must number them.
    is_mixed: bool,
    /// How often the loop repeats, and the counts for which all this holds, unless it does for any.
    repeats: Option<(Value<'m>, Range<u64>)>,
}

fn run<'m>(cx: &Context<'_, 'm>) {
    if !cx.host.vectorizers().loops {
        return;
    }
    let library = ["sqrt", "sqrtf"].into_iter().filter_map(|name| cx.module.function(name));
    let callers = |callees: Vec<Function<'m>>| -> HashSet<_> {
        callees.into_iter().flat_map(Function::call_sites).map(Inst::function).collect()
    };
    let (rooted, checked) =
        (callers(library.collect()), callers(cx.module.functions_under(names::ERRNO_CHECK)));
    let is_due = |function: &Function<'m>| {
        let is_cloning = cx.clone_mode() != CloneMode::Marked || function.has_fact(names::VERSION);
        (checked.contains(function) || (is_cloning && rooted.contains(function)))
            && !["optnone", "optsize", "minsize"].iter().any(|name| function.attributes().has(name))
    };
    for function in cx.module.definitions().into_iter().filter(is_due) {
        cx.run(function, "loop-simplify,lcssa");
        let analysis = cx.host.analyze(function);
        let found = analysis.loops().into_iter().filter_map(|at| examine(&analysis, at));
        let found: Vec<_> = found.collect();
        drop(analysis);
        if !found.is_empty() {
            found.iter().for_each(Deferred::rewrite);
            cx.run(function, "mem2reg");
        }
    }
}

fn is_root(inst: Inst) -> bool {
    use TypeKind::{LLVMDoubleTypeKind, LLVMFloatTypeKind};
    let is_librarys = |callee: Function| {
        matches!(
            (callee.name().as_str(), inst.ty().kind()),
            ("sqrt", LLVMDoubleTypeKind) | ("sqrtf", LLVMFloatTypeKind)
        ) && callee.is_declaration()
            && callee.library_prototype() == Prototype::Matches
    };
    inst.opcode() == Opcode::LLVMCall
        && inst.callee().is_some_and(is_librarys)
        && inst.touches_memory()
        && !["nobuiltin", "strictfp"].iter().any(|name| inst.attributes().has(name))
}

fn failures(inst: Inst) -> Option<Failures> {
    if is_root(inst) { Some(Failures::DOMAIN) } else { Some(errno::checked(inst)?.failures) }
}

fn examine<'m>(analysis: &Analysis<'m>, at: Loop<'_, 'm>) -> Option<Deferred<'m>> {
    let may_fail = |inst| failures(inst).is_some();
    let calls: Vec<_> = at.is_innermost().then(|| at.insts().filter(|&it| may_fail(it)))?.collect();
    let &first = calls.first().filter(|_| hints::value(&at.hints(), hints::WIDTH) != Some(1))?;
    if !at.is_simplified() || !vectorizable::is_plain(at, may_fail) || !vectorizable::has_lanes(at)
    {
        return None;
    }
    let may_be_errno = |&inst: &Inst<'m>| {
        inst.touches_memory()
            && !may_fail(inst)
            && !fp::is_carrier(inst)
            && analysis.may_conflict(first, inst)
    };
    let suspects: Vec<_> = at.insts().filter(may_be_errno).collect();
    let moves_on = |&access: &Inst<'m>| {
        matches!(access.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore)
            && !access.is_atomic()
            && !access.is_volatile()
            && at.stride(access).is_some_and(|stride| stride != 0)
            && analysis.dominates(*access, at.back_branch())
    };
    let mut counts = 0..u64::MAX;
    if !suspects.is_empty() {
        let is_long = at.max_trips().is_none_or(|trips| u64::from(trips) > REPEATS_PAST_ERRNO);
        (is_long && at.has_exact_count() && suspects.iter().all(moves_on)).then_some(())?;
        counts.start = REPEATS_PAST_ERRNO;
    }
    let (module, all) = (first.function().module(), kinds(&calls));
    let is_narrow = |call: &Inst<'m>| call.operand(0).ty() == module.float();
    let is_mixed = all != Failures::DOMAIN && all.contains(Failures::DOMAIN);
    // A note as wide as the numbers needs no packing, and a wider one would halve the lanes.
    let bits =
        if calls.iter().all(is_narrow) && (!is_mixed || at.has_exact_count()) { 32 } else { 64 };
    if is_mixed && bits == 32 {
        counts.end = u64::from(u32::MAX) / (2 * calls.len() as u64) - 2;
    }
    Some(Deferred {
        entrance: at.preheader()?.terminator()?,
        blocks: at.blocks(),
        exits: at.exits(),
        note: module.int(if calls.iter().all(|&call| is_root(call)) { 1 } else { bits }),
        calls,
        is_mixed,
        repeats: (counts != (0..u64::MAX)).then(|| (at.expand_count(), counts)),
    })
}

fn kinds(calls: &[Inst]) -> Failures {
    calls.iter().filter_map(|&call| failures(call)).collect()
}

/// Takes a call's effect on `errno` away, and says when it would have had one.
fn purify<'m>(builder: &Builder<'m>, call: Inst<'m>) -> Conditions<'m> {
    let (module, operand) = (call.function().module(), call.operand(0));
    if let Some(function) = errno::checked(call) {
        return errno::conditions(builder, module, function, &call.arguments());
    }
    let intrinsic = module.intrinsic("llvm.sqrt", &[call.ty()]).expect("LLVM has sqrt");
    let pure = builder.call(intrinsic, &[operand]);
    pure.set_fast_math_bits(call.fast_math_bits().unwrap_or(0));
    call.replace_uses_with(pure);
    let less = RealPredicate::LLVMRealOLT as u8;
    Conditions {
        domain: Some(builder.compare_floats(less, operand, operand.ty().zero())),
        range: None,
    }
}

impl<'m> Deferred<'m> {
    fn rewrite(&self) {
        let (function, ty) = (self.entrance.function(), self.note);
        let note = add_variable(function, ty);
        Builder::before(self.entrance).store(ty.zero(), note);
        let clock = self.is_mixed.then(|| add_variable(function, ty));
        clock.inspect(|&clock| _ = Builder::before(self.entrance).store(ty.constant(2), clock));
        self.repeats
            .iter()
            .for_each(|(repeats, counts)| self.keep_for_other_runs(*repeats, counts));
        self.exits.iter().for_each(|&exit| self.report(exit, note));

        let now = clock.map(|clock| {
            let builder = Builder::before(start_of(self.blocks[0]));
            let now = *builder.load(ty, clock);
            let step = ty.constant(2 * self.calls.len() as u64);
            builder.store(builder.binary(Opcode::LLVMAdd, now, step), clock);
            now
        });
        for (tick, &call) in (0..).step_by(2).zip(&self.calls) {
            let builder = Builder::before(call);
            let (failed, before) = (purify(&builder, call), *builder.load(ty, note));
            // LLVM may have moved an operand here that is poison where the result is not used.
            let noted = match now {
                None => {
                    let any =
                        builder.cast(Opcode::LLVMSExt, builder.freeze(failed.any(&builder)), ty);
                    builder.binary(Opcode::LLVMOr, before, any)
                }
                // The last failure has the highest number, which is odd for a range error.
                Some(now) => {
                    let both = [(failed.domain, tick), (failed.range, tick + 1)].into_iter();
                    let number = both.fold(ty.zero(), |other, (condition, tick)| {
                        let own = || builder.binary(Opcode::LLVMAdd, now, ty.constant(tick));
                        condition
                            .map_or(other, |it| builder.select(builder.freeze(it), own(), other))
                    });
                    let highest = function.module().intrinsic("llvm.umax", &[ty]);
                    *builder.call(highest.expect("LLVM has umax"), &[before, number])
                }
            };
            builder.store(noted, note);
            call.erase();
        }
    }

    fn report(&self, exit: Block<'m>, note: Value<'m>) {
        let (place, first, ty) = (start_of(exit), self.calls[0], self.note);
        let (module, builder) = (exit.function().module(), Builder::before(place));
        let (noted, truth) = (*builder.load(ty, note), module.int(1));
        let has_failed = builder.compare(IntPredicate::LLVMIntNE, noted, ty.zero());
        let builder =
            Builder::before(add_detour(place, has_failed, [1, 1 << 10])).located_at(first);
        if let Some(library) = first.callee().filter(|_| self.calls.iter().all(|&it| is_root(it))) {
            // The library knows where its `errno` is, and whether it sets one.
            let negative = builder.cast(Opcode::LLVMSIToFP, truth.constant(1), first.ty());
            builder.call(library, &[negative]).attributes().add("nobuiltin");
        } else if !self.is_mixed {
            errno::set(
                &builder,
                module,
                truth.constant((kinds(&self.calls) != Failures::DOMAIN).into()),
            );
        } else {
            errno::set(&builder, module, builder.cast(Opcode::LLVMTrunc, noted, truth));
        }
    }

    /// Sends the runs with another count through a copy of the loop as it is.
    fn keep_for_other_runs(&self, repeats: Value<'m>, counts: &Range<u64>) {
        let (entrance, copies) = (self.entrance, copy_loop(&self.blocks, &self.exits));
        let builder = Builder::before(entrance);
        let [least, size] =
            [counts.start, counts.end - counts.start].map(|it| repeats.ty().constant(it));
        let past = || builder.binary(Opcode::LLVMSub, repeats, least);
        let is_within = match counts.end {
            u64::MAX => builder.compare(IntPredicate::LLVMIntUGE, repeats, least),
            _ => builder.compare(IntPredicate::LLVMIntULT, past(), size),
        };
        weights::set(builder.branch(is_within, self.blocks[0], copies[0]), [1 << 6, 1]);
        entrance.erase();
    }
}

fn start_of(block: Block<'_>) -> Inst<'_> {
    block.first_insertion_point().expect("a plain loop does not unwind")
}
