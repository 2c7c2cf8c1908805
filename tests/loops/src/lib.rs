//! Compares tailor with clang on generated programs that are full of loops.
//!
//! A seed picks a `config` and many `kernel`s, which make a `program`. A `trial` builds and runs it.

mod config;
mod kernel;
mod program;
mod rng;
mod seed;
mod shell;
mod trial;

use std::ffi::OsString;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::{fmt, thread};

use anyhow::{Context, Result, bail};
use seed::Seed;
use shell::Shell;

pub struct Options {
    pub seeds: RangeInclusive<u32>,
    /// How many loops a program has.
    pub loops: u32,
    /// The one loop to try, and to write out whether it fails or not.
    pub only: Option<u32>,
    pub jobs: usize,
    /// How many of a seed's failing loops are tried alone.
    pub reproducers: usize,
    /// Where reproducers go.
    pub failures: PathBuf,
    /// Variables for every command, beside the inherited ones. `CLANG` names the oracle.
    pub environment: Vec<(OsString, OsString)>,
}

#[derive(Default)]
pub struct Totals {
    /// Loops.
    pub agreed: usize,
    pub cloned: usize,
    pub unforgiven: usize,
    /// Seeds.
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Totals {
    pub fn succeeded(&self) -> bool {
        self.failed == 0 && self.agreed > 0
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { agreed, cloned, unforgiven, passed, failed, skipped } = self;
        let share = (100 * cloned).checked_div(*agreed).unwrap_or(0);
        writeln!(out, "{passed} seeds passed, {failed} failed, {skipped} skipped")?;
        write!(out, "{agreed} loops agreed, {share}% of them cloned; ")?;
        write!(out, "{unforgiven} misaligned ones crash with clang too")
    }
}

/// Tries each seed, and reports on it as it ends.
pub fn run(options: &Options, out: &mut impl Write) -> Result<Totals> {
    let levels = host_levels(options)?;
    let seeds = Mutex::new(options.seeds.clone());
    let next = || seeds.lock().ok()?.next();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for _ in 0..options.jobs {
            let (sender, levels) = (sender.clone(), &levels);
            scope.spawn(move || {
                while let Some(seed) = next() {
                    let outcome = Seed::new(seed, options, levels).run();
                    if sender.send(outcome.with_context(|| format!("seed {seed}"))).is_err() {
                        break;
                    }
                }
            });
        }
        drop(sender);

        let mut totals = Totals::default();
        for outcome in receiver {
            let (verdict, report) = outcome?;
            out.write_all(report.as_bytes())?;
            totals.agreed += verdict.agreed;
            totals.cloned += verdict.cloned;
            totals.unforgiven += verdict.unforgiven;
            match verdict.skipped {
                _ if verdict.failed() => totals.failed += 1,
                Some(_) => totals.skipped += 1,
                None => totals.passed += 1,
            }
        }
        writeln!(out, "{totals}")?;
        Ok(totals)
    })
}

/// Also makes sure of the tools, since the lack of one would only make seeds be skipped.
fn host_levels(options: &Options) -> Result<Vec<String>> {
    let mut shell = Shell::new(&options.environment)?;
    let tools = "\"$CLANG\" tailor tailor-cc tailor-c++ ld.bfd ld.gold ld.mold \
                 qemu-x86_64 qemu-aarch64 qemu-riscv64";
    let search =
        format!("for tool in {tools}; do command -v \"$tool\" >/dev/null || echo \"$tool\"; done");
    if let Some(missing) = shell.run(&search)?.stdout.lines().next() {
        bail!("{missing} is not on PATH");
    }
    let output = shell.run("tailor cpu --levels")?;
    if let Some(failure) = output.failure {
        bail!("tailor cpu --levels failed with {failure}");
    }
    if !output.stdout.starts_with("x86-64\n") {
        bail!("this machine is not x86-64, which the programs are run on natively");
    }
    Ok(output.stdout.lines().map(str::to_owned).collect())
}
