//! Runs command lines in a scratch folder, and remembers them for a reproducer.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// Starts every line, and a reproducer. The limit is on CPU time, so a busy machine changes no verdict.
const PREAMBLE: &str = "\
export TAILOR_VERIFY_EACH=1 LLVM_PROFILE_FILE=%m.profraw ASAN_OPTIONS=detect_leaks=0
unset TAILOR_CPU
: \"${CLANG:=clang-22}\"
ulimit -c 0
ulimit -t 300
";

pub struct Shell<'a> {
    folder: TempDir,
    environment: &'a [(OsString, OsString)],
    lines: Vec<String>,
}

pub struct Output {
    pub stdout: String,
    /// If the line failed, its status and the most telling line of its errors.
    pub failure: Option<String>,
}

impl<'a> Shell<'a> {
    pub fn new(environment: &'a [(OsString, OsString)]) -> Result<Self> {
        let folder = TempDir::new().context("cannot make a scratch folder")?;
        Ok(Self { folder, environment, lines: Vec::new() })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn run(&mut self, line: &str) -> Result<Output> {
        self.lines.push(line.into());
        let done = Command::new("sh")
            .args(["-c", &format!("{PREAMBLE}{line}")])
            .current_dir(self.folder())
            .envs(self.environment.iter().cloned())
            .stdin(Stdio::null())
            .output()
            .context("cannot run sh")?;
        let stdout = String::from_utf8_lossy(&done.stdout).into_owned();
        let failure = (!done.status.success()).then(|| {
            let errors = String::from_utf8_lossy(&done.stderr);
            let telling = errors.lines().find(|line| {
                line.to_lowercase().contains("error") && !line.contains("linker command failed")
            });
            let cause = telling.or(errors.lines().next()).or(stdout.lines().last());
            format!("{}: {:.200}", done.status, cause.unwrap_or("no message"))
        });
        Ok(Output { stdout, failure })
    }

    /// A script that runs all the lines again, beside itself.
    pub fn script(&self) -> String {
        let lines = self.lines.join("\n");
        format!("#!/bin/sh\ncd \"$(dirname \"$0\")\" || exit\n{PREAMBLE}set -v\n{lines}\n")
    }
}
