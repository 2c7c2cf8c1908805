//! Files that name their own commands, as in LLVM's test suite: IR, or C that is checked as IR.
//!
//! Each `RUN:` comment line is a shell line that must succeed, and ends in `FileCheck` as a rule.
//! In it, `%s` is the file and `%S` its folder; `not COMMAND` wants a failure. A line that ends
//! in `\` goes on in the next. Files in a topic's `inputs` folder are not tests.

use std::path::Path;

use libtest_mimic::{Completion, Failed};

use crate::directives;
use crate::support::Sandbox;

pub fn run(file: &Path) -> Result<Completion, Failed> {
    let text = String::from_utf8_lossy(&std::fs::read(file)?).into_owned();
    let script = directives(&text, "RUN").join("\n").replace("\\\n", " ");
    assert!(!script.is_empty(), "the file has no RUN line");
    let quoted = |path: &Path| format!("'{}'", path.display());
    let sandbox = Sandbox::new();
    for line in script.lines() {
        sandbox
            .ok(&line.replace("%s", &quoted(file)).replace("%S", &quoted(file.parent().unwrap())));
    }
    Ok(Completion::Completed)
}
