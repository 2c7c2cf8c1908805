//! The target, the optimization options and the clones that attributes and pragmas ask for.

mod attributes;
mod declarations;
mod definitions;
mod guards;
mod lists;
mod pragmas;
mod vectors;
mod versions;

use tailor_llvm::ffi::{Sink, contain};
use tailor_model::ir::names;

use crate::clang::File;

/// What the hooks must allow for on the file's architecture.
#[repr(C)]
struct Habits {
    /// The passes adapt a call that passes wide vectors between targets, so clang must not refuse it.
    adapts_wide_calls: bool,
    /// Clang checks types against a function's target while it parses the body.
    checks_types_by_target: bool,
    /// The passes take the library's part in choosing among a function's versions.
    dispatches_versions: bool,
}

#[unsafe(no_mangle)]
extern "C" fn tailor_target_habits(file: File) -> Habits {
    contain(|| Habits {
        adapts_wide_calls: vectors::with_wide_registers(file).is_some(),
        checks_types_by_target: !file.platform().triple.isa.is_x86(),
        dispatches_versions: file.drops_versions() && file.platform().machine().is_some(),
    })
}

/// The function whose call says that clang has outlined its caller.
#[unsafe(no_mangle)]
extern "C" fn tailor_outlined_marker(symbol: Sink) {
    contain(|| symbol.put(&names::OUTLINED.symbol()))
}
