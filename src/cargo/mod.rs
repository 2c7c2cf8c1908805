//! `cargo tailor`: cargo, with this program wrapped around rustc, rustdoc and the linker.
//!
//! Stable rustc loads no pass plugin, but it can stop at bitcode. lld then finishes each crate with
//! the plugin, once, so the project's own linker sees plain objects.
//!
//! | Module | Job |
//! |---|---|
//! | `launch` | Reads the command line and the project, and starts cargo |
//! | `rustc` | Stands in for rustc, rustdoc and the linker |
//! | `copies` | Joins a program's copies under `-fclone-reparse` |
//! | `session`, `inputs`, `messages` | What they share |

mod copies;
mod hotspots;
mod inputs;
mod launch;
mod link_line;
mod messages;
mod rustc;
mod session;

use std::env;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

pub fn run() -> Result<ExitCode> {
    let mut given = env::args_os();
    let called_as = PathBuf::from(given.next().unwrap_or_default());
    let given = given.collect();
    if let Some(job) = rustc::linker::Job::of(&called_as) {
        job.run(given)
    } else if called_as.ends_with(session::RUSTC_LINK) {
        rustc::compile(given)
    } else if called_as.ends_with(session::RUSTDOC_LINK) {
        rustc::document(given)
    } else {
        launch::run(given)
    }
}
