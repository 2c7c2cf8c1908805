//! Says where `-fvector-sums` would pay.

use tailor_llvm::{Function, Inst, Loop, Opcode, Recurrence, Severity, Value};

use super::calls::lanes;
use super::find::{self, Sum};
use crate::ir::{hints, is_emitted, readable};
use crate::pass::{Context, Pass, When};

pub const ADVISE: Pass = Pass {
    name: "tailor-advise-sums",
    about: "Remark on the loops that only the order of a sum keeps scalar",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    if cx.options.fp.vector_sums
        || !cx.host.vectorizers().loops
        || !cx.module.wants_remarks(Severity::Missed)
    {
        return;
    }
    let is_due =
        |it: &Function| is_emitted(**it) && it.insts().any(|inst| !find::bases(inst).is_empty());
    for function in cx.module.definitions().into_iter().filter(is_due) {
        let copy = function.duplicate();
        cx.run(copy, "loop-simplify,lcssa");
        let (analysis, returning) = (cx.host.analyze(copy), find::returning(copy));
        for at in analysis.loops().into_iter().filter(|at| at.is_innermost()) {
            if would_pay(at, &find::in_loop(&analysis, at, &returning)) {
                let message = format!(
                    "a loop of '{}' would vectorize with -fvector-sums, which reorders its sum",
                    readable(function)
                );
                at.back_branch().report(Severity::Missed, &message);
            }
        }
        drop(analysis);
        copy.erase_if_unused();
    }
}

fn would_pay<'m>(at: Loop<'_, 'm>, sums: &[Sum<'m>]) -> bool {
    use Recurrence::*;
    let kinds = at.recurrences();
    let is_sum = |phi| sums.iter().any(|sum| sum.phi == phi && !is_promoted(sum));
    let is_ordered = |kind| matches!(kind, OrderedReduction | Other);
    let is_plain = |inst: Inst| !inst.is_call() || inst.callee().is_some_and(Function::is_llvms);
    kinds.iter().any(|&(_, kind)| is_ordered(kind))
        && kinds.iter().all(|&(phi, kind)| !is_ordered(kind) || is_sum(phi))
        && at.max_trips().is_none_or(|trips| sums.iter().all(|sum| trips >= lanes(sum.phi.ty())))
        && !hints::has(&at.hints(), hints::VECTORIZE)
        && at.has_exact_count()
        && at.insts().all(is_plain)
        && at.memory_vectorizes()
}

/// Whether the source keeps the sum in memory, and so the flag would leave it alone.
fn is_promoted(sum: &Sum) -> bool {
    let is = |value: &Value, opcode| value.as_inst().is_some_and(|it| it.opcode() == opcode);
    let first = find::incoming(sum.phi, sum.entrance.block());
    let mut users = sum.exits.iter().flat_map(|exit| &exit.users).flat_map(|phi| phi.users());
    is(&first, Opcode::LLVMLoad)
        && users.any(|user| is(&user, Opcode::LLVMStore) && user.operand(1) == first.operand(0))
}
