//! The cases again as Windows programs, under wine. `make test-windows` runs them.
//!
//! A case that is one program is built with its first flags. A comment line `// NOT-WINDOWS: why` leaves it out.

use std::path::Path;

use libtest_mimic::{Completion, Failed};

use crate::case::{CANNOT_RUN, sources};
use crate::directives;
use crate::support::Sandbox;

/// What needs a run-time library that Debian has only for Linux.
const LINUX_FLAGS: [&str; 7] =
    ["sanitize", "openmp", "--target", "-m32", "profile", "coverage", "-stdlib"];

/// The line that builds a case for Windows, if one can.
pub fn build_line(case: &Path) -> Option<String> {
    let sources = sources(case);
    let text = std::fs::read_to_string(sources.first()?).ok()?;
    let flags = *directives(&text, "FLAGS").first()?;
    let is_fit = ["BUILD", "NOT-WINDOWS"].iter().all(|key| directives(&text, key).is_empty())
        && !LINUX_FLAGS.iter().any(|flag| flags.contains(flag));
    let compiler = if sources[0].extension()? == "cpp" { "tailor-c++" } else { "tailor-cc" };
    let files: Vec<_> = sources.iter().map(|source| format!("'{}'", source.display())).collect();
    is_fit.then(|| {
        format!(
            "{compiler} --target=x86_64-w64-mingw32 -static {} {flags} -o a.exe",
            files.join(" ")
        )
    })
}

pub fn run(build: &str) -> Result<Completion, Failed> {
    let sandbox = Sandbox::new();
    sandbox.ok(build);
    for level in sandbox.levels() {
        let done = sandbox.run(&format!("TAILOR_CPU={level} wine a.exe"));
        match done.status {
            0 => {}
            CANNOT_RUN => {
                return Ok(Completion::ignored_with("skipped: this machine cannot run it"));
            }
            status => {
                return Err(
                    format!("exits {status} at {level}\n{}{}", done.stdout, done.stderr).into()
                );
            }
        }
    }
    Ok(Completion::Completed)
}
