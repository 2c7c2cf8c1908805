//! What every section shares: a folder to build in, the peers, and this CPU's levels.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

pub struct Bench {
    folder: TempDir,
    pub rounds: usize,
    only: Vec<String>,
    gcc: Option<PathBuf>,
    pub chart: Option<PathBuf>,
    /// The levels that this CPU runs, from the baseline up.
    pub levels: Vec<String>,
}

impl Bench {
    pub fn new(
        rounds: usize,
        only: Vec<String>,
        gcc: Option<PathBuf>,
        chart: Option<PathBuf>,
    ) -> Result<Self> {
        let mut bench =
            Self { folder: TempDir::new()?, rounds, only, gcc, chart, levels: Vec::new() };
        bench.levels = bench.shell("tailor cpu --levels")?.lines().map(str::to_owned).collect();
        Ok(bench)
    }

    /// Runs a shell line in the build folder and returns its output. `$B` is the `bench` folder.
    pub fn shell(&self, line: &str) -> Result<String> {
        let mut shell = Command::new("bash");
        shell.args(["-e", "-c", line]).current_dir(self.folder.path());
        let done = shell
            .env("B", sources())
            .env_remove("TAILOR_CPU")
            .output()
            .context("cannot run bash")?;
        ensure!(
            done.status.success(),
            "`{line}` failed:\n{}",
            String::from_utf8_lossy(&done.stderr)
        );
        Ok(String::from_utf8_lossy(&done.stdout).into_owned())
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    /// The path of GCC 16's `gcc` or `g++`, if there is one.
    pub fn gcc(&self, tool: &str) -> Option<String> {
        Some(self.gcc.as_ref()?.join(tool).display().to_string())
    }

    pub fn wants(&self, workload: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|part| workload.contains(part))
    }
}

/// The `bench` folder of the checkout.
pub fn sources() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
