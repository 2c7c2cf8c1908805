//! What the front end asks about floating-point pragmas.

use tailor_llvm::ffi::{Sink, Str, contain};
use tailor_model::fp::{FastMath, Rounding, library};
use tailor_model::ir::{Request, names};
use tailor_model::options::CloneMode;

use crate::clang::{Complaint, File, Function, Place};

/// The floating-point state at an expression.
#[derive(Clone, Copy)]
#[repr(C)]
struct FloatState {
    /// The constant mode, as `FLT_ROUNDS` numbers it. Any other number is the dynamic mode.
    rounding: i8,
    /// 0 to ignore exceptions, 1 to add none, 2 to keep them all.
    exceptions: u8,
}

impl FloatState {
    fn request(self, subject: &str) -> Request {
        let rounding =
            Rounding::ALL.into_iter().find(|mode| mode.flt_rounds().cast_signed() == self.rounding);
        let exceptions =
            ["ignore", "maytrap"].get(usize::from(self.exceptions)).unwrap_or(&"strict");
        Request { rounding, exceptions: (*exceptions).to_owned(), subject: subject.to_owned() }
    }
}

/// The names of the modes in `<fenv.h>`.
const MODES: [(&str, Option<Rounding>); 6] = [
    ("FE_TONEAREST", Some(Rounding::ToNearest)),
    ("FE_DOWNWARD", Some(Rounding::Downward)),
    ("FE_UPWARD", Some(Rounding::Upward)),
    ("FE_TOWARDZERO", Some(Rounding::TowardZero)),
    ("FE_TONEARESTFROMZERO", Some(Rounding::ToNearestAway)),
    ("FE_DYNAMIC", None),
];

/// LLVM's number for the dynamic mode.
const DYNAMIC: i8 = 7;

/// Reads the word after `#pragma STDC FENV_ROUND`, or says what is wrong with it.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_read_mode(file: File, word: Str, place: Place, number: &mut i8) -> bool {
    contain(|| {
        let Some((_, mode)) = MODES.iter().find(|(name, _)| *name == word.text()) else {
            let [others @ .., last] = MODES.map(|(name, _)| name);
            let message =
                format!("expected {} or {last} after '#pragma STDC FENV_ROUND'", others.join(", "));
            file.report(place, Complaint::Error, &message);
            return false;
        };
        *number = mode.map_or(DYNAMIC, |mode| mode.flt_rounds().cast_signed());
        true
    })
}

/// Records that a function has code without the command line's fast-math flags.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_note_precise(function: Function, assumed: u32) {
    contain(|| function.record(names::PRECISE, &FastMath::from_bits_truncate(assumed)))
}

/// The function whose call says that its argument is a wrapper.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_wrapper_marker(symbol: Sink) {
    contain(|| symbol.put(&names::WRAPPER.symbol()))
}

/// The function to call before an expression that is to have this state.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_region(state: FloatState, begin: Sink) {
    contain(|| begin.put(&names::FP_REQUEST.symbol(&state.request(Request::BEGIN))))
}

/// For a call of the library function `name`, whose symbol is `symbol`: tells `stand_in` what to call instead,
/// unless the state does not concern it or it cannot be compiled.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_library_call(
    file: File,
    place: Place,
    state: FloatState,
    name: Str,
    symbol: Str,
    stand_in: Sink,
) {
    contain(|| {
        let (name, request) = (name.text(), state.request(&symbol.text()));
        let is_concerned = match request.rounding {
            Some(_) => library::follows_constant_mode(&name),
            None => library::is_math(&name),
        };
        if is_concerned
            && request.rounding == Some(Rounding::ToNearestAway)
            && library::operation(&name).is_none()
        {
            let message = format!(
                "'{name}' cannot be called under FE_TONEARESTFROMZERO: the C library has no such rounding mode"
            );
            file.report(place, Complaint::Error, &message);
        } else if is_concerned {
            stand_in.put(&names::FP_REQUEST.symbol(&request));
        }
    })
}

/// Tells `warning` what is wrong with calling `name`, given what the flags and pragmas declare.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_check_access(
    file: File,
    name: Str,
    declares_rounding: bool,
    declares_flags: bool,
    warning: Sink,
) {
    contain(|| {
        if tailor_passes::options().is_ok_and(|options| options.fp.allow_undeclared_access) {
            return;
        }
        let moved = "arithmetic may be folded or moved across it";
        let (deed, risk, flag) = match &*name.text() {
            "fesetround" | "_MM_SET_ROUNDING_MODE" if !declares_rounding => {
                ("changes the rounding mode", moved, "-frounding-math")
            }
            "fetestexcept" | "fegetexceptflag" | "_MM_GET_EXCEPTION_STATE" if !declares_flags => {
                ("tests the exception flags", moved, "-ftrapping-math")
            }
            "feenableexcept" if !declares_flags && clones_automatically(file) => (
                "unmasks traps",
                "a vectorized clone may trap where the baseline does not",
                "-ftrapping-math",
            ),
            _ => return,
        };
        warning.put(&format!(
            "'{}' {deed}, but {risk}; use {flag} or '#pragma STDC FENV_ACCESS ON' [-Wfenv-access]",
            name.text()
        ));
    })
}

fn clones_automatically(file: File) -> bool {
    let flags = file.command_line();
    let mode = tailor_passes::options().map(|options| options.clone_mode(flags.speed, flags.size));
    mode.is_ok_and(|mode| mode != CloneMode::Marked) && file.platform().machine().is_some()
}
