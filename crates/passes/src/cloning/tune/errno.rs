//! Lets a loop over `sqrt` vectorize, although a negative operand must set `errno`.
//!
//! The loop only notes that it met one. The library is called with another once the loop has ended.

use std::collections::{HashMap, HashSet};

use tailor_llvm::{
    Analysis, Block, Builder, Function, Inst, IntPredicate, Loop, Opcode, Prototype, RealPredicate,
    TypeKind, Value,
};
use tailor_model::options::CloneMode;

use crate::cloning::vectorizable;
use crate::ir::{Facts, names, weights};
use crate::pass::{Context, Pass, When};

pub const ROOTS: Pass = Pass {
    name: "tailor-vectorize-sqrt",
    about: "Set errno after a loop over sqrt, so that the loop can vectorize",
    when: When::Finishing,
    run,
};

/// An access that moves on so many times covers more than an `int`, and so is not to `errno`.
const REPEATS_PAST_ERRNO: u64 = 5;

struct Rooted<'m> {
    /// The branch into the loop. Its block may be another loop's exit, which gets split.
    entrance: Inst<'m>,
    blocks: Vec<Block<'m>>,
    exits: Vec<Block<'m>>,
    roots: Vec<Inst<'m>>,
    /// How often the loop repeats, if only that tells its accesses from `errno`.
    repeats: Option<Value<'m>>,
}

fn run(cx: &Context) {
    if !cx.host.vectorizers().loops {
        return;
    }
    let library = ["sqrt", "sqrtf"].into_iter().filter_map(|name| cx.module.function(name));
    let callers: HashSet<_> = library.flat_map(Function::call_sites).map(Inst::function).collect();
    let is_due = |function: &Function| {
        callers.contains(function)
            && (cx.clone_mode() != CloneMode::Marked || function.has_fact(names::VERSION))
            && !["optnone", "optsize", "minsize"].iter().any(|name| function.attributes().has(name))
    };
    for function in cx.module.definitions().into_iter().filter(is_due) {
        cx.run(function, "loop-simplify,lcssa");
        let analysis = cx.host.analyze(function);
        let found = analysis.loops().into_iter().filter_map(|at| examine(&analysis, at));
        let found: Vec<_> = found.collect();
        drop(analysis);
        if !found.is_empty() {
            found.iter().for_each(Rooted::rewrite);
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

fn examine<'m>(analysis: &Analysis<'m>, at: Loop<'_, 'm>) -> Option<Rooted<'m>> {
    let roots: Vec<_> =
        at.is_innermost().then(|| at.insts().filter(|&inst| is_root(inst)))?.collect();
    let &root = roots.first()?;
    if !at.is_simplified() || !vectorizable::is_plain(at, is_root) || !vectorizable::has_lanes(at) {
        return None;
    }
    let may_be_errno = |&inst: &Inst<'m>| {
        inst.touches_memory() && !is_root(inst) && analysis.may_conflict(root, inst)
    };
    let suspects: Vec<_> = at.insts().filter(may_be_errno).collect();
    let moves_on = |&access: &Inst<'m>| {
        matches!(access.opcode(), Opcode::LLVMLoad | Opcode::LLVMStore)
            && !access.is_atomic()
            && !access.is_volatile()
            && at.stride(access).is_some_and(|stride| stride != 0)
            && analysis.dominates(*access, at.back_branch())
    };
    let repeats = if suspects.is_empty() {
        None
    } else {
        let is_long = at.max_trips().is_none_or(|trips| u64::from(trips) > REPEATS_PAST_ERRNO);
        let is_told = is_long && at.has_exact_count() && suspects.iter().all(moves_on);
        Some(is_told.then(|| at.expand_count())?)
    };
    Some(Rooted {
        entrance: at.preheader()?.terminator()?,
        blocks: at.blocks(),
        exits: at.exits(),
        roots,
        repeats,
    })
}

impl<'m> Rooted<'m> {
    fn rewrite(&self) {
        let (function, root) = (self.entrance.function(), self.roots[0]);
        let (module, library, ty) = (function.module(), root.callee(), root.ty());
        let truth = module.int(1);
        let start = function.insts().next().expect("a loop's function has instructions");
        let failed = *Builder::before(start).alloca(truth);
        Builder::before(self.entrance).store(truth.zero(), failed);
        self.repeats.inspect(|&repeats| self.keep_for_short_runs(repeats));

        for exit in &self.exits {
            let place = exit.first_insertion_point().expect("a plain loop does not unwind");
            let (rest, report) = (place.split_block(), function.add_block());
            exit.terminator().expect("splitting leaves a branch").erase();
            let builder = Builder::at_end(*exit).located_at(root);
            weights::set(builder.branch(*builder.load(truth, failed), report, rest), [1, 1 << 10]);
            let builder = Builder::at_end(report).located_at(root);
            let negative = builder.cast(Opcode::LLVMSIToFP, truth.constant(1), ty);
            let call = builder.call(library.expect("a root is called directly"), &[negative]);
            call.attributes().add("nobuiltin");
            builder.jump(rest);
        }
        for &call in &self.roots {
            let (builder, operand) = (Builder::before(call), call.operand(0));
            let less = RealPredicate::LLVMRealOLT as u8;
            // LLVM may have moved an operand here that is poison where the result is not used.
            let is_negative =
                builder.freeze(builder.compare_floats(less, operand, operand.ty().zero()));
            let before = *builder.load(truth, failed);
            builder.store(builder.binary(Opcode::LLVMOr, before, is_negative), failed);
            let intrinsic = module.intrinsic("llvm.sqrt", &[call.ty()]).expect("LLVM has sqrt");
            let pure = builder.call(intrinsic, &[operand]);
            pure.set_fast_math_bits(call.fast_math_bits().unwrap_or(0));
            call.replace_with(pure);
        }
    }

    /// Sends the shortest runs through a copy of the loop as it is.
    fn keep_for_short_runs(&self, repeats: Value<'m>) {
        let copies = Block::copy_all(&self.blocks);
        let copy_of: HashMap<_, _> = self.blocks.iter().zip(&copies).collect();
        let pairs = copy_of.iter().flat_map(|(old, new)| old.insts().zip(new.insts()));
        let values: HashMap<_, _> = pairs.map(|(old, new)| (*old, *new)).collect();
        for phi in self.exits.iter().flat_map(|exit| exit.phis()) {
            for (value, from) in phi.operands().zip(phi.incoming_blocks()).collect::<Vec<_>>() {
                phi.add_incoming(*values.get(&value).unwrap_or(&value), *copy_of[&from]);
            }
        }
        let entrance = self.entrance;
        let builder = Builder::before(entrance);
        let least = repeats.ty().constant(REPEATS_PAST_ERRNO);
        let is_long = builder.compare(IntPredicate::LLVMIntUGE, repeats, least);
        weights::set(builder.branch(is_long, self.blocks[0], copies[0]), [1 << 6, 1]);
        entrance.erase();
    }
}
