//! What the front end asks about floating-point pragmas.

use tailor_llvm::plugin::contain;
use tailor_llvm::text::{Sink, Str};
use tailor_model::fp::{Request, Rounding, library};

/// The floating-point state at an expression.
#[derive(Clone, Copy)]
#[repr(C)]
struct State {
    /// The constant mode, as `FLT_ROUNDS` numbers it. Any other number is the dynamic mode.
    rounding: i8,
    /// 0 to ignore exceptions, 1 to add none, 2 to keep them all.
    exceptions: u8,
}

impl State {
    fn request(self, subject: &str) -> Request {
        let rounding =
            Rounding::ALL.into_iter().find(|mode| mode.flt_rounds().cast_signed() == self.rounding);
        let exceptions =
            ["ignore", "maytrap"].get(usize::from(self.exceptions)).unwrap_or(&"strict");
        Request { rounding, exceptions: (*exceptions).to_owned(), subject: subject.to_owned() }
    }
}

/// Tells `names` the functions to call before and after an expression that is to have this state.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_region(state: State, begin: Sink, end: Sink) {
    begin.put(&state.request(Request::BEGIN).to_string());
    end.put(Request::END);
}

/// For a call of the library function `name`, whose symbol is `symbol`: tells `stand_in` what to call instead, or
/// `error` why the call cannot be compiled, or neither if the state does not concern it.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_library_call(
    state: State,
    name: Str,
    symbol: Str,
    stand_in: Sink,
    error: Sink,
) {
    let decide = || {
        let (name, request) = (name.text(), state.request(&symbol.text()));
        match request.rounding {
            Some(Rounding::ToNearestAway)
                if library::follows_constant_mode(&name) && library::operation(&name).is_none() =>
            {
                Err(format!(
                    "'{name}' cannot be called under FE_TONEARESTFROMZERO: the C library has no such rounding mode"
                ))
            }
            Some(_) => Ok(library::follows_constant_mode(&name).then(|| request.to_string())),
            None => Ok(library::is_math(&name).then(|| request.to_string())),
        }
    };
    match contain(decide).and_then(|decision| decision) {
        Ok(name) => stand_in.put(&name.unwrap_or_default()),
        Err(message) => error.put(&message),
    }
}

/// Tells `warning` what is wrong with calling `name`, given what the flags and pragmas declare.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_check_access(
    name: Str,
    declares_rounding: bool,
    declares_flags: bool,
    warning: Sink,
) {
    if tailor_passes::options().is_ok_and(|options| options.fp.allow_undeclared_access) {
        return;
    }
    let (deed, flag) = match &*name.text() {
        "fesetround" | "_MM_SET_ROUNDING_MODE" if !declares_rounding => {
            ("changes the rounding mode", "-frounding-math")
        }
        "fetestexcept" | "fegetexceptflag" | "_MM_GET_EXCEPTION_STATE" if !declares_flags => {
            ("tests the exception flags", "-ftrapping-math")
        }
        _ => return,
    };
    warning.put(&format!(
        "'{}' {deed}, but arithmetic may be folded or moved across it; use {flag} or '#pragma STDC FENV_ACCESS ON' [-Wfenv-access]",
        name.text()
    ));
}
