//! `tailor-cc`, and `tailor-c++`, which is a link to it.

use tailor_cc::driver::{self, Language};

fn main() -> std::process::ExitCode {
    let name = std::env::args_os().next().unwrap_or_default();
    if name.as_encoded_bytes().ends_with(b"++") {
        tailor_cc::conclude("tailor-c++", driver::run(Language::Cxx))
    } else {
        tailor_cc::conclude("tailor-cc", driver::run(Language::C))
    }
}
