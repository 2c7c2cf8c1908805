//! What the library's functions and the builtins do with a rounding mode.

use tailor_llvm::ffi::{Str, contain};
use tailor_model::fp::library::{self, Kind};

use crate::clang::{Complaint, File, Place};

#[derive(Clone, Copy)]
#[repr(u8)]
enum LibraryKind {
    None,
    ExactMath,
    RoundingMath,
    Conversion,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_fp_library_kind(name: Str, is_systems: bool) -> LibraryKind {
    contain(|| match library::kind(&name.text(), is_systems) {
        None => LibraryKind::None,
        Some(Kind::ExactMath) => LibraryKind::ExactMath,
        Some(Kind::RoundingMath) => LibraryKind::RoundingMath,
        Some(Kind::Conversion) => LibraryKind::Conversion,
    })
}

/// Refuses a call under `FE_TONEARESTFROMZERO` of a function that rounds, unless the compiler computes it itself.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_check_ties_away(file: File, place: Place, name: Str) {
    contain(|| {
        let name = name.text();
        if library::operation(&name).is_none() {
            let message = format!(
                "'{name}' cannot be called under FE_TONEARESTFROMZERO: the C library has no such rounding mode"
            );
            file.report(place, Complaint::Error, &message);
        }
    })
}

/// Whether a builtin with a floating-point result only moves values or their signs.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_builtin_is_exact(name: Str) -> bool {
    contain(|| {
        let words = "shuf perm blend select insert extract vec_ compress expand abs min max";
        words.split(' ').any(|word| name.text().contains(word))
    })
}
