//! `tailor-cc`, and the links to it that `packaging/links` lists.

use tailor_cc::driver::{self, Name, companions, fortran, watchdog};

fn main() -> std::process::ExitCode {
    let name = Name::of(&std::env::args_os().next().unwrap_or_default());
    let outcome = match companions::named(&name) {
        Some(tool) => companions::run(tool),
        None if name.as_str() == watchdog::NAME => watchdog::run(),
        None if fortran::is_named(&name) => fortran::run(&name),
        None => driver::run(&name),
    };
    tailor_cc::conclude(name.as_str(), outcome)
}
