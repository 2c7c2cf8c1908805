//! Floating-point environments.
//!
//! While LLVM optimizes, an operation with an environment is a *carrier*: a call to a declaration that names the
//! operation and shows LLVM exactly the side effects that the environment implies. LLVM's own passes then merge, move,
//! delete and vectorize it legally, and never rewrite it. `docs/floating-point.md` has the whole picture.

mod algebra;
mod calls;
mod carrier;
mod contraction;
mod correct;
mod export;
mod flags;
mod function_env;
mod fuse;
mod inlining;
mod library;
mod lift;
mod lower;
mod motion;
mod operation;
mod precise;
mod regions;
mod settle;
mod simplify;
mod source;
mod widen;
mod wrappers;

use tailor_llvm::Function;

pub use self::carrier::is_carrier;
pub use self::contraction::{
    PIN as PIN_CONTRACTIONS, SEPARATE as SEPARATE_PRODUCTS, SPLIT as SPLIT_CONTRACTIONS,
    by_target as contract_by_target, has_ordered_sum, pin_all as pin_contractions,
    split as split_contraction,
};
pub use self::correct::{CLAIM as CLAIM_LIBM, errno};
pub use self::flags::PASS as FLAGS;
pub use self::fuse::{COMMIT, RELEASE, is_optional as is_optional_fusion};
pub use self::lift::round;
pub use self::lower::cost::cost;
pub use self::lower::{PASS as LOWER, SPLIT_MULADD, STAGES};
pub use self::operation::number;
pub use self::regions::erase_marker;
pub use self::wrappers::Wrappers;
use crate::pass::{Context, FunctionPass, Pass, When};

pub const LIFT: Pass = Pass {
    name: "tailor-fp-lift",
    about: "Turn fpenv operations and constrained intrinsics into carriers",
    when: When::Always,
    run: lift::run,
};

pub const PREPARE: Pass = Pass {
    name: "tailor-fp-prepare",
    about: "Run what must precede LLVM's first simplification",
    when: When::Always,
    run: |cx| {
        run_on_all(cx, &[SETTLE, INFER, ALGEBRA, PROTECT]);
        settle::hold_calls(cx.module);
    },
};

pub const INFER_ALL: Pass = Pass {
    name: "tailor-fp-attrs",
    about: "Infer fixed_fpenv for the whole module, callees first",
    when: When::Always,
    run: |cx| run_on_all(cx, &[INFER]),
};

/// The choice of functions to clone asks which loops can vectorize.
pub const WIDEN_ALL: Pass = Pass {
    name: "tailor-fp-widen-all",
    about: "Run tailor-fp-widen on the whole module",
    when: When::Finishing,
    run: |cx| {
        if carrier::in_use(cx.module) {
            cx.module.definitions().into_iter().for_each(|it| _ = widen::for_any_target(cx, it));
        }
    },
};

pub const EXPORT: Pass = Pass {
    name: "tailor-fp-export",
    about: "Turn carriers into the form that prints as fpenv syntax",
    when: When::Always,
    run: export::run,
};

pub const SETTLE: FunctionPass = FunctionPass {
    name: "tailor-fp-settle",
    about: "Update fixed_fpenv and fpstatus_read after inlining",
    run: settle::settle,
};

pub const INFER: FunctionPass = FunctionPass {
    name: "tailor-fp-infer",
    about: "Infer fixed_fpenv where no mode can change",
    run: settle::infer,
};

pub const SIMPLIFY: FunctionPass = FunctionPass {
    name: "tailor-fp-simplify",
    about: "Fold, simplify and delete operations by their fpenv",
    run: simplify::run,
};

pub const MERGE: FunctionPass = FunctionPass {
    name: "tailor-fp-merge",
    about: "Merge equal operations across calls that keep the modes",
    run: motion::merge,
};

pub const HOIST: FunctionPass = FunctionPass {
    name: "tailor-fp-hoist",
    about: "Hoist operations out of loops whose calls keep the modes",
    run: motion::hoist,
};

pub const ENCOURAGE: FunctionPass = FunctionPass {
    name: "tailor-fp-inline-bonus",
    about: "Make a function that switches or reads the rounding mode likelier to be inlined",
    run: inlining::encourage,
};

pub const WIDEN: FunctionPass = FunctionPass {
    name: "tailor-fp-widen",
    about: "Offer the vectorizers wide forms of operations with an fpenv",
    run: widen::run,
};

pub const INTERLEAVE: FunctionPass = FunctionPass {
    name: "tailor-fp-interleave",
    about: "Ask the vectorizer to interleave short loops of operations with an fpenv",
    run: widen::interleave,
};

pub const ALGEBRA: FunctionPass = FunctionPass {
    name: "tailor-fp-algebra",
    about: "Apply the fast-math identities that all operations involved allow",
    run: algebra::run,
};

pub const PROTECT: FunctionPass = FunctionPass {
    name: "tailor-fp-protect",
    about: "Hide precise operations from the reassociation of their users",
    run: precise::protect,
};

fn run_on_all(cx: &Context, passes: &[FunctionPass]) {
    for function in calls::callees_first(cx.module) {
        for pass in passes {
            pass.apply(cx, function);
        }
    }
}

/// Whether the function may hold carriers and may be optimized.
fn is_optimizable(function: Function) -> bool {
    carrier::in_use(function.module()) && !function.attributes().has("optnone")
}

/// Whether some operation of a function has a rounding mode of its own to establish.
pub fn has_constant_mode(function: Function) -> bool {
    carrier::in_use(function.module())
        && carrier::all(function).iter().any(|(_, it)| it.env.mode_to_establish().is_some())
}
