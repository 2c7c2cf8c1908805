//! Lists of options: reading them for a file, and giving them to a function.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use tailor_llvm::ffi::Str;
use tailor_model::function_options::{Reading, optimization, target};
use tailor_model::joined;

use crate::clang::{Complaint, File, Function, Place, TargetAttribute};

pub fn read_target(file: File, list: &str) -> Rc<Reading> {
    thread_local! {
        /// The intrinsics' headers repeat a few lists thousands of times.
        static KNOWN: RefCell<HashMap<(&'static str, String), Rc<Reading>>> = RefCell::default();
    }
    let platform = file.platform();
    let read = || Rc::new(target::read(platform.triple.isa, list, &file));
    KNOWN.with_borrow_mut(|known| {
        known.entry((platform.name, list.to_owned())).or_insert_with(read).clone()
    })
}

/// Two lists as one for clang, in which the second outranks the first.
pub fn combine(file: File, first: &str, second: &str) -> String {
    read_target(file, &joined(first, second)).target.join(",")
}

pub fn read_optimize(file: File, list: &str) -> Reading {
    let flags = file.command_line();
    let states = [
        ("wrapv", flags.wraps_integers),
        ("wrapv-pointer", flags.wraps_pointers),
        ("strict-overflow", !flags.wraps_integers && !flags.wraps_pointers),
        ("trapv", flags.traps_overflow),
        ("strict-aliasing", flags.assumes_aliasing),
        ("inline", flags.inlines),
        ("math-errno", flags.sets_errno),
        ("fp-contract=on", flags.contracts_statements),
        ("rounding-math", flags.rounds_dynamically),
        ("trapping-math", flags.keeps_exceptions),
        ("signaling-nans", flags.keeps_exceptions),
        ("cx-limited-range", flags.limits_complex_range),
    ];
    let states = states.map(|(name, is_on)| [if is_on { "" } else { "no-" }, name].concat());
    optimization::read(list, &states.join(","))
}

/// Shows a reading's messages, and says whether there was no error.
pub fn report(file: File, at: Place, ignored: Complaint, reading: &Reading) -> bool {
    reading.warnings.iter().for_each(|message| file.report(at, ignored, message));
    reading.errors.iter().for_each(|message| file.report(at, Complaint::Error, message));
    reading.errors.is_empty()
}

/// Replaces the function's `target` attribute by one that holds `before`, its options, and `after`.
pub fn extend_target(file: File, function: Function, before: &str, after: &str) {
    let own = function.target_list().unwrap_or_default();
    let list = combine(file, &joined(before, &own), after);
    if !list.is_empty() {
        let target =
            TargetAttribute { list: Str::new(&list), place: function.place(), is_written: false };
        // Code generation reads the attribute of the latest declaration.
        [function, function.latest()].into_iter().for_each(|at| at.set_target(Some(&target)));
    }
}
