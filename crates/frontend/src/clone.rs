//! What the front end asks about `target_clones`.

use tailor_llvm::plugin::contain;
use tailor_llvm::text::{Sink, Str};
use tailor_passes::machine::Machine;

/// Tells `error` what is wrong with a list of targets, if anything is.
#[unsafe(no_mangle)]
extern "C" fn tailor_check_clone_targets(triple: Str, list: Str, error: Sink) {
    let check = || Machine::of(&triple.text())?.targets(list.text().split(',')).err();
    match contain(check) {
        Ok(None) => {}
        Ok(Some(fault)) => error.put(&fault.to_string()),
        Err(panic) => error.put(&panic),
    }
}
