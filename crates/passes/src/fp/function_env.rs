//! Where a function's environment is kept.

use tailor_llvm::{Attributes, Function, Inst};
use tailor_model::fp::FunctionEnv;
use tailor_model::fp::text::{FIXED_ATTRIBUTE, STATUS_ATTRIBUTE};

/// On a call: the environment of the function that it was last seen in. LLVM's inliner knows nothing of environments,
/// but it copies calls, so these marks tell a function what has been inlined into it.
const FROM_FIXED: &str = "tailor-fp-within";
const FROM_READER: &str = "tailor-fp-within-reader";

fn read(attributes: Attributes, fixed: &str, status: &str) -> FunctionEnv {
    let modes = attributes
        .text(fixed)
        .map_or(FunctionEnv::DEFAULT, |text| text.parse().unwrap_or(FunctionEnv::CHANGING));
    FunctionEnv { status_read: attributes.has(status), ..modes }
}

fn write(attributes: Attributes, fixed: &str, status: &str, env: &FunctionEnv) {
    match (FunctionEnv { status_read: false, ..*env }) {
        FunctionEnv::DEFAULT => attributes.remove(fixed),
        modes => attributes.set(fixed, &modes.to_string()),
    }
    if env.status_read { attributes.add(status) } else { attributes.remove(status) }
}

pub fn of(function: Function) -> FunctionEnv {
    read(function.attributes(), FIXED_ATTRIBUTE, STATUS_ATTRIBUTE)
}

pub fn set(function: Function, env: &FunctionEnv) {
    if of(function) != *env {
        write(function.attributes(), FIXED_ATTRIBUTE, STATUS_ATTRIBUTE, env);
    }
}

/// Whether the function has `fixed_fpenv`, and does not just have the default by silence.
pub fn is_stated(function: Function) -> bool {
    function.attributes().has(FIXED_ATTRIBUTE)
}

/// Records on a call what inlining its function would do to a caller.
pub fn mark(call: Inst, env: &FunctionEnv) {
    write(call.attributes(), FROM_FIXED, FROM_READER, &FunctionEnv::DEFAULT.after_inlining(env));
}

pub fn marked(call: Inst) -> FunctionEnv {
    read(call.attributes(), FROM_FIXED, FROM_READER)
}
