//! Where a function's environment is kept.

use tailor_llvm::{Function, Inst};
use tailor_model::fp::FunctionEnv;
use tailor_model::ir::Fact;

use crate::ir::{Facts, names};

/// The facts that hold the modes, and whether the flags are read.
type Home = (Fact<FunctionEnv>, Fact);

const OWN: Home = (names::FIXED_ENV, names::STATUS_READ);
const WITHIN: Home = (names::WITHIN_ENV, names::WITHIN_READER);

fn read<'m>(owner: impl Facts<'m>, (fixed, status): Home) -> FunctionEnv {
    let modes = owner.checked_fact(fixed).unwrap_or(Ok(FunctionEnv::DEFAULT));
    FunctionEnv { status_read: owner.has_fact(status), ..modes.unwrap_or(FunctionEnv::CHANGING) }
}

fn write<'m>(owner: impl Facts<'m>, (fixed, status): Home, env: &FunctionEnv) {
    match (FunctionEnv { status_read: false, ..*env }) {
        FunctionEnv::DEFAULT => owner.remove_fact(fixed),
        modes => owner.set_fact(fixed, &modes),
    }
    if env.status_read { owner.add_fact(status) } else { owner.remove_fact(status) }
}

pub fn of(function: Function) -> FunctionEnv {
    read(function, OWN)
}

pub fn set(function: Function, env: &FunctionEnv) {
    if of(function) != *env {
        write(function, OWN, env);
    }
}

/// Whether the function has `fixed_fpenv`, and does not just have the default by silence.
pub fn is_stated(function: Function) -> bool {
    function.has_fact(names::FIXED_ENV)
}

/// Records on a call what inlining its function would do to a caller.
pub fn mark(call: Inst, env: &FunctionEnv) {
    write(call, WITHIN, &FunctionEnv::DEFAULT.after_inlining(env));
}

pub fn marked(call: Inst) -> FunctionEnv {
    read(call, WITHIN)
}
