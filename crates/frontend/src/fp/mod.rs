//! What the front end asks about floating-point pragmas.

mod advice;
mod library;
mod written;

use tailor_llvm::ffi::{Sink, Str, contain};
use tailor_model::fp::{FastMath, Rounding};
use tailor_model::ir::{Request, names};

use crate::clang::{Complaint, File, Function, Place};

/// A constant mode, as `FLT_ROUNDS` numbers it. Any other number is the dynamic mode.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct ModeNumber(i8);

impl ModeNumber {
    /// LLVM's number for the dynamic mode.
    const DYNAMIC: Self = Self(7);

    fn of(mode: Option<Rounding>) -> Self {
        mode.map_or(Self::DYNAMIC, |mode| Self(mode.flt_rounds().cast_signed()))
    }

    fn mode(self) -> Option<Rounding> {
        Rounding::ALL.into_iter().find(|mode| mode.flt_rounds().cast_signed() == self.0)
    }
}

/// What a region holds.
#[derive(Clone, Copy)]
#[repr(u8)]
#[allow(dead_code, reason = "C++ makes these")]
enum RegionKind {
    Operators,
    ContractedOperators,
    LibraryCall,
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

/// Reads the word after `#pragma STDC FENV_ROUND`, or says what is wrong with it.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_read_mode(
    file: File,
    word: Str,
    place: Place,
    number: &mut ModeNumber,
) -> bool {
    contain(|| {
        let Some((_, mode)) = MODES.iter().find(|(name, _)| *name == word.text()) else {
            let [others @ .., last] = MODES.map(|(name, _)| name);
            let message =
                format!("expected {} or {last} after '#pragma STDC FENV_ROUND'", others.join(", "));
            file.report(place, Complaint::Error, &message);
            return false;
        };
        *number = ModeNumber::of(*mode);
        true
    })
}

/// Records that a function has code without the command line's fast-math flags.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_note_precise(function: Function, assumed: u32) {
    contain(|| function.record(names::PRECISE, &FastMath::from_bits_truncate(assumed)))
}

#[unsafe(no_mangle)]
extern "C" fn tailor_fp_reorders_sums() -> bool {
    contain(|| tailor_passes::options().is_ok_and(|options| options.fp.vector_sums))
}

/// The function whose call says that its argument is a wrapper.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_wrapper_marker(symbol: Sink) {
    contain(|| symbol.put(&names::WRAPPER.symbol()))
}

/// The function whose call starts a region. `exceptions` is 0 to ignore them, 1 to add none, 2 to keep them all.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_region(kind: RegionKind, mode: ModeNumber, exceptions: u8, begin: Sink) {
    contain(|| {
        let subject = match kind {
            RegionKind::Operators => Request::BEGIN,
            RegionKind::ContractedOperators => Request::CONTRACTED,
            RegionKind::LibraryCall => Request::LIBRARY,
        };
        let exceptions = ["ignore", "maytrap"].get(usize::from(exceptions)).unwrap_or(&"strict");
        begin.put(&names::FP_REQUEST.symbol(&Request {
            rounding: mode.mode(),
            exceptions: (*exceptions).to_owned(),
            subject: subject.to_owned(),
        }));
    })
}
