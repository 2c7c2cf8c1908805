//! Runs commands so that an interrupt ends them, with all that they started, before we clean up.

use std::collections::BTreeSet;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use anyhow::{Result, ensure};
use rustix::process::{Pid, Signal, getpid, kill_process, set_child_subreaper};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

pub const INTERRUPTS: [i32; 4] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM];

const TICK: Duration = Duration::from_millis(20);
/// How long commands have to clean up after an interrupt.
const GRACE: Duration = Duration::from_secs(2);

pub struct Interrupts(Arc<AtomicUsize>);

impl Interrupts {
    /// Puts interrupts off until [`Self::deliver`]. One that is ignored, as under nohup, stays so.
    pub fn defer() -> Result<Self> {
        let (caught, ignored) = (Arc::default(), ignored().unwrap_or(0));
        for signal in INTERRUPTS.into_iter().filter(|signal| ignored >> (signal - 1) & 1 == 0) {
            signal_hook::flag::register_usize(signal, Arc::clone(&caught), signal.try_into()?)?;
        }
        // What a shell leaves running when it ends then still descends from us.
        _ = set_child_subreaper(Some(getpid()));
        Ok(Self(caught))
    }

    fn caught(&self) -> Option<Signal> {
        Signal::from_named_raw(self.0.load(Ordering::Relaxed).try_into().ok()?)
    }

    /// An interrupt is an error. The command stays in our process group, so it can use the terminal.
    pub fn run(&self, command: &mut Command) -> Result<ExitStatus> {
        self.check()?;
        let mut child = command.spawn()?;
        loop {
            let status = child.try_wait()?;
            self.check()?;
            match status {
                Some(status) => return Ok(status),
                None => thread::sleep(TICK),
            }
        }
    }

    fn check(&self) -> Result<()> {
        ensure!(self.caught().inspect(|&signal| end_descendants(signal)).is_none(), "interrupted");
        Ok(())
    }

    /// Ends this process by the interrupt, if one came. That is how a shell or Make knows to stop.
    pub fn deliver(self) -> io::Result<()> {
        let end = |signal: Signal| signal_hook::low_level::emulate_default_handler(signal.as_raw());
        self.caught().map_or(Ok(()), end)
    }
}

/// A bit for each signal.
fn ignored() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
    u64::from_str_radix(mask.trim(), 16).ok()
}

fn end_descendants(signal: Signal) {
    let (start, mut told) = (Instant::now(), BTreeSet::new());
    while let running @ [_, ..] = &descendants()[..]
        && start.elapsed() < 2 * GRACE
    {
        let is_late = start.elapsed() > GRACE;
        let due = running.iter().filter(|&&id| told.insert(id) || is_late);
        for process in due.filter_map(|&id| Pid::from_raw(id)) {
            // It may have ended by itself.
            _ = kill_process(process, if is_late { Signal::KILL } else { signal });
        }
        thread::sleep(TICK);
    }
}

struct Process {
    id: i32,
    parent: i32,
    session: i32,
}

impl Process {
    /// Gives nothing for one that has ended.
    fn read(id: i32) -> Option<Self> {
        let line = fs::read(format!("/proc/{id}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        let fields: Vec<_> = line.rsplit_once(") ")?.1.split(' ').collect();
        let [state, parent, _, session, ..] = fields[..] else { return None };
        (state != "Z").then_some(Self {
            id,
            parent: parent.parse().ok()?,
            session: session.parse().ok()?,
        })
    }
}

/// A daemon, such as a cache's server, has a session of its own and is left out.
fn descendants() -> Vec<i32> {
    let Some(this) = Process::read(getpid().as_raw_nonzero().get()) else { return Vec::new() };
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let mut others: Vec<_> =
        ids.filter_map(Process::read).filter(|other| other.session == this.session).collect();
    let mut found = vec![this.id];
    while let Some(index) = others.iter().position(|other| found.contains(&other.parent)) {
        found.push(others.swap_remove(index).id);
    }
    found.split_off(1)
}
