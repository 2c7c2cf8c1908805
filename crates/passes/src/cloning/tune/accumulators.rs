//! Has a clone keep a loop's like sums, such as a pixel's channels, in one vector.
//!
//! The SLP vectorizer prices taking a lane out after the loop as if that ran in each iteration, and
//! so leaves them apart. Here they leave the loop as a vector, behind a call that is removed later.

use tailor_llvm::{Block, Builder, Function, Inst, Loop, Opcode, Value};

use crate::ir::{Symbols, declare_quiet, names};
use crate::pass::{Context, Pass, When};

const LANES: u32 = 4;

pub const UNPACK: Pass = Pass {
    name: "tailor-unpack-sums",
    about: "Remove the calls that had a loop's sums vectorized together",
    when: When::Finishing,
    run: |cx| {
        for barrier in cx.module.functions_under(names::PACKED) {
            barrier.call_sites().into_iter().for_each(|call| call.replace_with(call.operand(0)));
            barrier.erase_if_unused();
        }
    },
};

pub fn pack<'m>(cx: &Context<'_, 'm>, version: Function<'m>) {
    let additions = version.insts().filter(|inst| inst.opcode() == Opcode::LLVMFAdd).count();
    if !cx.host.vectorizers().blocks || additions < LANES as usize {
        return;
    }
    cx.run(version, "loop-simplify,lcssa");
    let analysis = cx.host.analyze(version);
    let loops = analysis.loops().into_iter().filter(|at| at.is_innermost());
    let groups: Vec<_> = loops.filter_map(results).collect();
    drop(analysis);
    for (exit, results) in groups {
        let Some(place) = exit.first_insertion_point() else { continue };
        let (builder, ty) = (Builder::before(place), results[0].ty().vector(LANES));
        let name = names::PACKED.symbol(&results[0].ty().to_string());
        let barrier = cx.module.function(&name).unwrap_or_else(|| {
            let declaration = declare_quiet(cx.module, &name, ty.function(&[ty]));
            declaration.attributes().add("memory");
            declaration
        });
        let call = builder.call(barrier, &[ty.poison()]);
        let mut vector = ty.poison();
        for (result, lane) in results.into_iter().zip(0..) {
            result.replace_uses_with(builder.get_lane(*call, lane));
            vector = Builder::before(call).set_lane(vector, lane, *result);
        }
        call.set_operand(0, vector);
    }
}

/// The exit and its phis, if a loop has one sum for each lane, in strict order and with terms of one kind.
fn results<'m>(at: Loop<'_, 'm>) -> Option<(Block<'m>, Vec<Inst<'m>>)> {
    let step = |phi: Inst<'m>| {
        let next = phi.operands().filter_map(Value::as_inst).find(|it| at.contains(it.block()))?;
        let is_strict = next.opcode() == Opcode::LLVMFAdd && next.fast_math_bits() == Some(0);
        let term = next.operands().find(|&operand| operand != *phi)?.as_inst()?;
        (is_strict && phi.users() == [*next] && !phi.ty().is_vector())
            .then(|| (next, term.opcode()))
    };
    let steps: Vec<_> = at.header().phis().filter_map(step).collect();
    let is_alike = |(next, kind): &(Inst, _)| next.ty() == steps[0].0.ty() && *kind == steps[0].1;
    (steps.len() == LANES as usize && steps.iter().all(is_alike)).then_some(())?;
    let exit = at.back_branch().block().successors().into_iter().find(|&to| !at.contains(to))?;
    let result =
        |(next, _): &(Inst<'m>, _)| exit.phis().find(|phi| phi.operands().any(|it| it == **next));
    Some((exit, steps.iter().map(result).collect::<Option<_>>()?))
}
