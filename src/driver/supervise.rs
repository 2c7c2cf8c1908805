//! Runs clang, and removes what it leaves behind when it is interrupted or the disk is full.

use std::ffi::OsStr;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;
use std::{fs, io};

use rustix::process::{
    Pid, Signal, getpid, getppid, kill_process, set_parent_process_death_signal,
};
use signal_hook::consts::SIGCHLD;
use signal_hook::iterator::Signals;

use super::watchdog::Watchdog;
use crate::interrupts::INTERRUPTS;

/// The files that a command writes.
#[derive(Default)]
pub struct Written {
    pub outputs: Vec<PathBuf>,
    /// Those that hold Make rules.
    pub rules: Vec<PathBuf>,
    /// Clang starts other processes to write them.
    pub by_several_jobs: bool,
}

/// Runs the command. If an interrupt ends it, that ends this process too,
/// which is how a shell or Make knows to stop.
pub fn run(mut clang: Command, written: &Written) -> io::Result<ExitStatus> {
    let files = || written.outputs.iter().chain(&written.rules);
    let before: Vec<_> = files().map(|file| modified(file)).collect();
    let scratch = tempfile::Builder::new().prefix("tailor-").tempdir().ok();
    clang.envs(scratch.iter().map(|scratch| ("TMPDIR", scratch.path())));
    let start = scratch.as_ref().and_then(|scratch| fs::metadata(scratch).ok()?.modified().ok());
    let watched = scratch.as_ref().filter(|_| written.by_several_jobs);
    let watchdog = watched.and_then(|scratch| Watchdog::start(scratch.path()).ok());
    let status = wait(clang)?;
    drop(watchdog);
    if status.success() {
        return Ok(status);
    }

    let interrupt = status.signal().filter(|signal| INTERRUPTS.contains(signal));
    for (file, before) in files().zip(before) {
        remove_drafts(file, start);
        // After an error, clang removes the output that failed, but keeps its rules.
        let is_cut_short = || {
            written.rules.contains(file) && fs::read(file).is_ok_and(|text| !text.ends_with(b"\n"))
        };
        if modified(file) != before && (status.signal().is_some() || is_cut_short()) {
            _ = fs::remove_file(file);
        }
    }
    if let Some(signal) = interrupt {
        drop(scratch);
        signal_hook::low_level::emulate_default_handler(signal)?;
    } else if let Some(scratch) = scratch
        && files_in(scratch.path()).any(|file| file.extension() == Some("sh".as_ref()))
    {
        // Clang has crashed, and has told the user of the script here that repeats the crash.
        _ = scratch.keep();
    }
    Ok(status)
}

/// Passes interrupts on. The child starts first, so that it ignores what our parent had us ignore.
fn wait(mut command: Command) -> io::Result<ExitStatus> {
    tie_to_this_process(&mut command);
    let mut child = command.spawn()?;
    let Ok(mut signals) = Signals::new(INTERRUPTS.iter().chain([&SIGCHLD])) else {
        return child.wait();
    };
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        let interrupts = signals.wait().filter(|&signal| signal != SIGCHLD);
        for signal in interrupts.filter_map(Signal::from_named_raw) {
            kill_process(Pid::from_child(&child), signal)?;
        }
    }
}

/// `SIGKILL` cannot be passed on, so the kernel is asked to do that.
#[expect(unsafe_code, reason = "only the child can ask, between its fork and its exec")]
fn tie_to_this_process(command: &mut Command) {
    let parent = getpid();
    let ask = move || {
        // A sandbox may refuse this, and the compile is still good.
        let is_tied = set_parent_process_death_signal(Some(Signal::KILL)).is_ok();
        let is_too_late = is_tied && getppid().is_some_and(|now| now != parent);
        if is_too_late { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    };
    // SAFETY: `ask` makes two system calls, and neither allocates nor takes a lock.
    unsafe { command.pre_exec(ask) };
}

/// When a regular file was last written. A device or a link, such as /dev/null, has no such time.
fn modified(path: &Path) -> Option<SystemTime> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn remove_drafts(output: &Path, start: Option<SystemTime>) {
    for file in files_in(&output.with_file_name(".")) {
        if file.file_name().is_some_and(|name| is_draft(name, output)) && modified(&file) >= start {
            _ = fs::remove_file(file);
        }
    }
}

/// Clang writes `a.o` as `a-0123abcd.o.tmp`, and then renames it.
fn is_draft(name: &OsStr, output: &Path) -> bool {
    let (Some(stem), Some(whole)) = (output.file_stem(), output.file_name()) else { return false };
    let (stem, whole) = (stem.as_encoded_bytes(), whole.as_encoded_bytes());
    let middle = name.as_encoded_bytes().strip_prefix(stem).and_then(|rest| {
        rest.strip_prefix(b"-")?.strip_suffix(b".tmp")?.strip_suffix(&whole[stem.len()..])
    });
    middle.is_some_and(|middle| middle.len() == 8 && middle.iter().all(u8::is_ascii_hexdigit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_outputs_own_drafts_match() {
        let matches = |name: &str, output: &str| is_draft(name.as_ref(), output.as_ref());
        assert!(matches("a-0123abcd.o.tmp", "out/a.o") && matches("a-0123abcd.tmp", "a"));
        for name in ["a.o", "a-0123abcd.s.tmp", "ab-0123abcd.o.tmp", "a-my-notes.o.tmp"] {
            assert!(!matches(name, "a.o"), "{name}");
        }
    }
}
