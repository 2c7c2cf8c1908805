//! tailor's commands. They drive stock LLVM tools, and never link LLVM themselves.

pub mod cargo;
pub mod commands;
pub mod driver;
mod host;
mod interrupts;
mod journal;
mod memory_file;
mod opt;
mod plugins;
mod profile;
mod records;
mod toolchain;

use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{ExitCode, ExitStatus};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Ends a command: with its own status, or with a message and status 1.
pub fn conclude(command: &str, outcome: anyhow::Result<ExitCode>) -> ExitCode {
    outcome.unwrap_or_else(|error| {
        let kind = error.downcast_ref::<std::io::Error>().map(std::io::Error::kind);
        // A reader such as `head` has seen enough.
        if kind != Some(std::io::ErrorKind::BrokenPipe) {
            eprintln!("{command}: error: {error:#}");
        }
        ExitCode::FAILURE
    })
}

/// A child's status as our own, with a signal counted as a shell counts it.
fn exit_code(status: ExitStatus) -> ExitCode {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    code.and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from)
}

/// The file that a shell would run for this name.
fn locate(name: &Path) -> Option<PathBuf> {
    if name.as_os_str().as_encoded_bytes().contains(&b'/') {
        return name.is_file().then(|| name.to_owned());
    }
    let runs = |path: &PathBuf| {
        path.is_file() && rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_ok()
    };
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(runs)
}
