//! Ends what clang has started, if the driver is killed. The kernel ends only clang itself, which
//! runs the linker, and each compile of several, as a process of its own.

use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};

/// The name under which the driver's own file is the watchdog.
pub const NAME: &str = "tailor-watchdog";

/// A job may be starting just as its parent is killed, so the search is repeated.
const ROUNDS: usize = 3;

/// Dropping it sends it away.
pub struct Watchdog(Child);

impl Watchdog {
    /// `scratch` is the `TMPDIR` of this one run of clang, which tells its jobs from all others.
    pub fn start(scratch: &Path) -> io::Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        command.arg0(NAME).arg(scratch);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn run() -> Result<ExitCode> {
    let scratch = PathBuf::from(env::args_os().nth(1).context("no folder is named")?);
    // Only the driver's death closes this pipe.
    io::copy(&mut io::stdin(), &mut io::sink())?;
    let setting = [b"TMPDIR=", scratch.as_os_str().as_bytes()].concat();
    for _ in 0..ROUNDS {
        for process in fs::read_dir("/proc")?.flatten() {
            let environment = fs::read(process.path().join("environ")).unwrap_or_default();
            if environment.split(|&byte| byte == 0).any(|found| found == setting)
                && let Some(id) = process.file_name().to_str().and_then(|id| id.parse().ok())
            {
                _ = Pid::from_raw(id).map(|job| kill_process(job, Signal::KILL));
            }
        }
        thread::sleep(Duration::from_millis(20));
    }
    Ok(ExitCode::SUCCESS)
}
