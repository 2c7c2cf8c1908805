//! Runs the command once, and records all that it does.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use tailor_model::arch::CAP_VARIABLE;

use super::Arguments;
use super::emulation::Emulator;
use super::input::Input;
use super::outputs::Outputs;
use super::plan::Setting;
use super::text::Text;
use super::tolerance::Tolerance;

/// Nothing is said of progress before this long.
const QUIET: Duration = Duration::from_secs(2);
const TICK: Duration = Duration::from_millis(100);
/// How long a command has to clean up after an interrupt.
const GRACE: Duration = Duration::from_secs(2);

const PLAIN_LIBC: &str = "glibc.cpu.hwcaps=-FMA,-FMA4,-AVX,-AVX2,-AVX512F,-SSE4_1,-SSE4_2";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Status(i32),
    Signal(i32),
    TimedOut,
}

impl Ending {
    pub fn is_success(self) -> bool {
        self == Self::Status(0)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(f, "exit status {status}"),
            Self::Signal(signal_hook::consts::SIGILL) => write!(f, "SIGILL (illegal instruction)"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => f.write_str(name),
                None => write!(f, "signal {signal}"),
            },
            Self::TimedOut => f.write_str("timed out"),
        }
    }
}

/// What one run did.
pub struct Sample {
    pub ending: Ending,
    /// Each stream and file by name. A file that was not written has no contents.
    pub channels: Vec<(String, Option<Text>)>,
    pub time: Duration,
}

/// The signal that told us to stop.
#[derive(Debug)]
pub struct Interrupted(pub usize);

impl fmt::Display for Interrupted {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "interrupted by signal {}", self.0)
    }
}

impl std::error::Error for Interrupted {}

pub struct Runner<'a> {
    arguments: &'a Arguments,
    emulator: Option<&'a Emulator>,
    input: Input,
    pub outputs: Outputs,
    signal: Arc<AtomicUsize>,
    start: Instant,
    runs: Cell<usize>,
    /// Each distinct text that a run has written.
    texts: RefCell<Vec<Text>>,
}

impl<'a> Runner<'a> {
    pub fn new(arguments: &'a Arguments, emulator: Option<&'a Emulator>) -> Result<Self> {
        let signal = Arc::default();
        // Away from a terminal, as under nohup, a hangup keeps the meaning that it was given.
        let hangup = std::io::stderr().is_terminal().then_some(SIGHUP);
        for number in [SIGINT, SIGTERM].into_iter().chain(hangup) {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number.try_into()?)?;
        }
        // A crash is repeated several times, and qemu would leave a core file for each.
        setrlimit(Resource::Core, Rlimit { current: Some(0), ..getrlimit(Resource::Core) })?;
        Ok(Self {
            arguments,
            emulator,
            input: Input::ours().context("cannot read standard input")?,
            outputs: Outputs::new(&arguments.output)?,
            signal,
            start: Instant::now(),
            runs: Cell::new(0),
            texts: RefCell::default(),
        })
    }

    pub fn run(&self, setting: &Setting) -> Result<Sample> {
        self.runs.set(self.runs.get() + 1);
        self.outputs.reset()?;
        let capture = || tempfile::tempfile().context("cannot make a temporary file");
        let (stdout, stderr) = (capture()?, capture()?);
        let mut command = self.command(setting);
        command.stdin(self.input.replay()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let began = Instant::now();
        let child = command.process_group(0).spawn();
        let child =
            child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let (ending, time) = self.wait(child, began, &setting.name)?;

        self.input.check().context("cannot keep standard input in a temporary file")?;

        let errors = if setting.is_native() { Ok(stderr) } else { without_qemu_notes(stderr) };
        let errors = errors.context("cannot keep standard error in a temporary file")?;
        let mut channels = vec![
            ("standard output".to_owned(), Some(Text::new(stdout)?)),
            ("standard error".to_owned(), Some(Text::new(errors)?)),
        ];
        channels.extend(self.outputs.collect()?);
        channels.retain(|_| !self.arguments.status_only);
        for text in channels.iter_mut().filter_map(|(_, text)| text.as_mut()) {
            self.share(text).context("cannot read a temporary file")?;
        }
        Ok(Sample { ending, channels, time })
    }

    /// Runs that agree keep one file between them.
    fn share(&self, text: &mut Text) -> io::Result<()> {
        let mut texts = self.texts.borrow_mut();
        for earlier in texts.iter() {
            if earlier.equals(text)? {
                *text = earlier.clone();
                return Ok(());
            }
        }
        texts.push(text.clone());
        Ok(())
    }

    pub fn tolerance(&self) -> Option<Tolerance> {
        self.arguments.tolerance
    }

    fn command(&self, setting: &Setting) -> Command {
        let line = &self.arguments.command;
        let mut command = match self.emulator.zip(setting.model.as_ref()) {
            Some((emulator, model)) => emulator.command(model, line),
            None => {
                let mut command = Command::new(&line[0]);
                command.args(&line[1..]);
                command
            }
        };
        command.env_remove(CAP_VARIABLE).envs(setting.cap.as_ref().map(|cap| (CAP_VARIABLE, cap)));
        command.envs(setting.has_plain_libc.then_some(("GLIBC_TUNABLES", PLAIN_LIBC)));
        command
    }

    fn wait(&self, mut child: Child, began: Instant, name: &str) -> Result<(Ending, Duration)> {
        let group = Pid::from_child(&child);
        let (sender, ended) = mpsc::channel();
        std::thread::spawn(move || sender.send((child.wait(), began.elapsed())));
        let stop = |signal| {
            // The group may have ended by itself.
            _ = kill_process_group(group, signal);
            ended.recv_timeout(GRACE).is_ok()
        };
        let mut progress = Progress::default();
        loop {
            if let signal @ 1.. = self.signal.load(Ordering::Relaxed) {
                _ = stop(Signal::TERM) || stop(Signal::KILL);
                return Err(Interrupted(signal).into());
            }
            if self.start.elapsed() > QUIET {
                progress.show(self.runs.get(), name, began.elapsed());
            }
            if let Ok((status, time)) = ended.recv_timeout(TICK) {
                let status = status?;
                let signal = || Ending::Signal(status.signal().unwrap_or_default());
                return Ok((status.code().map_or_else(signal, Ending::Status), time));
            }
            if self.arguments.timeout.is_some_and(|limit| began.elapsed().as_secs() >= limit) {
                stop(Signal::KILL);
                return Ok((Ending::TimedOut, began.elapsed()));
            }
        }
    }
}

/// One line for a run: with a running clock on a terminal, and plain in a log.
#[derive(Default)]
struct Progress {
    is_shown: bool,
}

const CLEAR_LINE: &str = "\r\x1b[K";

impl Progress {
    fn show(&mut self, run: usize, name: &str, time: Duration) {
        if std::io::stderr().is_terminal() {
            eprint!("{CLEAR_LINE}tailor: run {run}, {name}: {} s", time.as_secs());
        } else if !self.is_shown {
            eprintln!("tailor: run {run}, {name}");
        }
        self.is_shown = true;
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown && std::io::stderr().is_terminal() {
            eprint!("{CLEAR_LINE}");
        }
    }
}

/// qemu warns of features that it cannot emulate, and comments on a crash.
fn without_qemu_notes(mut errors: File) -> io::Result<File> {
    const LONGEST_NOTE: u64 = 4096;
    let is_note = |line: &[u8]| {
        line.starts_with(b"qemu: uncaught target signal")
            || (line.starts_with(b"qemu-") && memchr::memmem::find(line, b": warning: ").is_some())
    };
    errors.rewind()?;
    let (mut errors, mut kept) = (BufReader::new(errors), BufWriter::new(tempfile::tempfile()?));
    let (mut piece, mut starts_line) = (Vec::new(), true);
    while errors.by_ref().take(LONGEST_NOTE).read_until(b'\n', &mut piece)? > 0 {
        if !(starts_line && is_note(&piece)) {
            kept.write_all(&piece)?;
        }
        starts_line = piece.ends_with(b"\n");
        piece.clear();
    }
    Ok(kept.into_inner()?)
}
