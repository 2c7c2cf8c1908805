//! Warnings about code that compiles, and may not do what its author expects.

use tailor_llvm::ffi::{Sink, Str, contain};
use tailor_model::options::CloneMode;

use crate::clang::{Complaint, File, Place};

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

/// Warns of a call, under a constant mode, of library code that rounds in the dynamic one.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_warn_unreached(file: File, place: Place, name: Str) {
    contain(|| {
        if tailor_passes::options().is_ok_and(|options| !options.fp.allow_unreached_code) {
            let message = format!(
                "'#pragma STDC FENV_ROUND' does not govern the arithmetic in '{}', which is written elsewhere; \
                 write the operations here [-Wfenv-round]",
                name.text()
            );
            file.report(place, Complaint::Warning, &message);
        }
    })
}

/// Whether a class rounds only for its own sake, as a hash table does for its load factor.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_rounds_privately(class: Str) -> bool {
    contain(|| {
        let class = class.text().to_lowercase();
        ["hash", "unordered"].iter().any(|word| class.contains(word))
    })
}

/// Reports a use of a reduction variable whose partial results are combined in the dynamic mode.
#[unsafe(no_mangle)]
extern "C" fn tailor_fp_report_lost_bound(file: File, place: Place, is_certain: bool) {
    contain(|| {
        let rest = "but its reduction clause combines the partial results in the dynamic one; \
                    use 'omp declare reduction' under the same mode";
        if is_certain {
            file.report(
                place,
                Complaint::Error,
                &format!("this update rounds in a constant mode, {rest}"),
            );
        } else if tailor_passes::options().is_ok_and(|options| !options.fp.allow_unreached_code) {
            let message =
                format!("this variable may be updated in a constant mode, {rest} [-Wfenv-round]");
            file.report(place, Complaint::Warning, &message);
        }
    })
}
