//! Warns of what `-fclone-targets` names and no clone will have.

use tailor_llvm::Severity;

use crate::pass::{Context, Pass, When};

pub const CLONE_TARGETS: Pass = Pass {
    name: "tailor-check-clone-targets",
    about: "Warn of features in -fclone-targets that no program can test for",
    when: When::Finishing,
    run,
};

fn run(cx: &Context) {
    if let Some(list) = &cx.options.clone_targets
        && let Some(machine) = cx.machine()
        && let Some(first) = cx.module.definitions().first()
    {
        for warning in machine.omissions(list) {
            first.report(Severity::Warning, &format!("in '-fclone-targets=': {warning}"));
        }
    }
}
