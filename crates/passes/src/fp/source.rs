//! Applies what the command line says about C and C++ source.

use tailor_llvm::{Function, Inst};
use tailor_model::fp::{Env, FastMath, Op};

use super::operation::{Emitter, Operation, replace};
use super::precise;
use crate::ir::{Facts, Symbols, names};
use crate::pass::Context;

/// `env` with the exception behaviour that constrained intrinsics call `ignore`, `maytrap` or `strict`.
pub fn with_exceptions(place: Inst, env: Env, behavior: &str) -> Env {
    if behavior == "strict" {
        // That promises the flags, but neither the number nor the order of traps.
        place.function().module().set_flag(names::UNORDERED_TRAPS, true);
    }
    let except = env.except.filter(|_| behavior == "ignore");
    Env { except, strict_snan: behavior == "strict", strict_except: behavior == "strict", ..env }
}

/// Applies the flags that concern a whole function, once its operations are lifted.
pub fn apply_options(cx: &Context, function: Function) {
    if cx.options.fp.signaling_nans {
        for inst in function.insts().collect::<Vec<_>>() {
            if let Some(mut operation) =
                Operation::of(inst).filter(|operation| can_skip_quieting(&operation.op))
            {
                operation.env.strict_snan = true;
                replace(inst, Emitter::before(inst).carrier(&operation));
            }
        }
    }
    if let Some(flags) = function.checked_fact(names::PRECISE) {
        function.remove_fact(names::PRECISE);
        precise::seal_regions(function, flags.unwrap_or(FastMath::FAST));
    }
}

/// Whether LLVM may replace the operation by its operand. Comparisons and conversions to and from integers are safe.
fn can_skip_quieting(op: &Op) -> bool {
    !matches!(
        op,
        Op::Compare { .. }
            | Op::FromSigned
            | Op::FromUnsigned
            | Op::ToSigned
            | Op::ToUnsigned
            | Op::Class(_)
            | Op::Other(_)
    )
}
