//! Function names as people write them.

use tailor_llvm::Function;
use tailor_model::names;

/// A function's qualified name, without its parameters.
pub fn readable(function: Function) -> String {
    names::qualified(&function.name())
}

/// Whether `-fhotspot` names this function.
pub fn is_named(hotspots: &[String], function: Function) -> bool {
    !hotspots.is_empty() && names::is_named(hotspots, &function.name())
}
