//! `tailor verify`: runs a command at every level, and compares what it does.

mod compare;
mod emulation;
mod follower;
mod input;
mod outputs;
mod plan;
mod report;
mod runner;
mod sightings;
mod targets;
mod text;
mod tolerance;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use compare::Comparison;
use plan::{Plan, Setting};
use report::{Report, Row};
use runner::{Ending, Interrupted, Runner, Sample};
use tolerance::Tolerance;

/// How often a difference must come back before it counts. Output that is a fair coin's toss
/// is then blamed on a level once in 4,096 times.
const CONFIRMATIONS: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// A file that the command writes, to compare too; may be given several times
    #[arg(short, long, value_name = "FILE", visible_alias = "file")]
    output: Vec<PathBuf>,
    /// Let numbers in the outputs differ by this relative amount, such as 1e-6
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    tolerance: Option<Tolerance>,
    /// Compare the exit statuses alone
    #[arg(long, conflicts_with_all = ["output", "tolerance"])]
    status_only: bool,
    /// Run only these levels, or targets such as x86-64-v3+avxvnni; the first is the one that the others are compared with
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    levels: Vec<String>,
    /// Leave out the run under qemu
    #[arg(long)]
    no_qemu: bool,
    /// qemu's model of the oldest CPU, for a program built with -march
    #[arg(long, value_name = "MODEL", conflicts_with = "no_qemu")]
    qemu_cpu: Option<String>,
    /// End a run after this long
    #[arg(long, value_name = "SECONDS", value_parser = clap::value_parser!(u64).range(1..))]
    timeout: Option<u64>,
    /// Time each level too
    #[arg(long)]
    bench: bool,
    /// How many runs of each level are timed
    #[arg(long, default_value_t = 5, requires = "bench", value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The program or test suite, and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

/// A setting, and what its runs gave.
struct Trial {
    setting: Setting,
    samples: Vec<Sample>,
}

impl Trial {
    fn repeat(&mut self, runner: &Runner) -> Result<()> {
        self.samples.push(runner.run(&self.setting)?);
        Ok(())
    }

    fn against(&self, baseline: &Self, runner: &Runner) -> Result<Comparison> {
        compare::compare(&baseline.samples, &self.samples, runner.tolerance())
            .context("cannot compare the outputs")
    }
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let report = match verify(arguments).map_err(anyhow::Error::downcast::<Interrupted>) {
        Ok(report) => report,
        Err(Ok(Interrupted(signal))) => return Ok(ExitCode::from(128 + u8::try_from(signal)?)),
        Err(Err(error)) => return Err(error),
    };
    report.print(arguments.json, out)?;
    Ok(report.exit_code())
}

fn verify(arguments: &Arguments) -> Result<Report> {
    let Plan { settings, mut skipped, emulator } = Plan::new(arguments)?;
    let runner = Runner::new(arguments, emulator.as_ref())?;
    let mut trials: Vec<_> =
        settings.into_iter().map(|setting| Trial { setting, samples: Vec::new() }).collect();
    trials[0].repeat(&runner)?;
    let first = &trials[0].samples[0];
    ensure!(
        first.ending != Ending::TimedOut,
        "the command timed out at {}",
        trials[0].setting.name
    );
    if first.ending.is_success() {
        runner.outputs.ensure_written()?;
    }
    trials[1..].iter_mut().try_for_each(|trial| trial.repeat(&runner))?;
    if let Some((emulator, oldest)) = emulator.as_ref().zip(trials.last_mut()) {
        while emulator.widen()? {
            oldest.samples.clear();
            oldest.repeat(&runner)?;
        }
    }
    // Runs of the baseline on both sides of the others show what drifts with the clock.
    trials[0].repeat(&runner)?;
    confirm(&mut trials, &runner)?;
    if arguments.bench {
        for round in 1..=arguments.rounds as usize {
            let due = |trial: &&mut Trial| trial.setting.is_native() && trial.samples.len() < round;
            trials.iter_mut().filter(due).try_for_each(|trial| trial.repeat(&runner))?;
        }
    }

    let mut rows = Vec::new();
    for trial in &trials {
        let mut row = Row::new(&trial.setting, trial.against(&trials[0], &runner)?, &trial.samples);
        if let Some(emulator) = emulator.as_ref().filter(|_| trial.setting.is_oldest_cpu) {
            let coverage = emulator.coverage()?;
            if row.difference.is_some() && is_c_library(trial, &trials[0], &runner)? {
                row.excuse("the C library computes other results on this CPU");
            }
            if let Some(gap) = coverage.gap()
                && (row.difference.is_none() || !coverage.has_used_qemu)
            {
                skipped.push(plan::Skipped::new(&row.name, &gap));
                continue;
            }
            row.emulated = coverage.emulated;
        }
        if !(arguments.bench && trial.setting.is_native()) {
            row.seconds = None;
        }
        rows.push(row);
    }
    Ok(Report::new(&arguments.command, trials[0].samples[0].ending, rows, skipped))
}

/// Runs each level that differs again, in turn with the baseline, while it still differs.
fn confirm(trials: &mut [Trial], runner: &Runner) -> Result<()> {
    let Some((baseline, others)) = trials.split_first_mut() else { return Ok(()) };
    for _ in 0..CONFIRMATIONS {
        let mut suspects = Vec::new();
        for trial in others.iter_mut() {
            // A hang is too costly to repeat so often.
            let hangs = trial.samples.len() > 1 && trial.samples[0].ending == Ending::TimedOut;
            if !hangs && trial.against(baseline, runner)?.difference.is_some() {
                suspects.push(trial);
            }
        }
        if suspects.is_empty() {
            break;
        }
        suspects.iter_mut().try_for_each(|trial| trial.repeat(runner))?;
        baseline.repeat(runner)?;
    }
    Ok(())
}

/// Whether the baseline gives the oldest CPU's results once glibc is held to that CPU's code.
fn is_c_library(oldest: &Trial, baseline: &Trial, runner: &Runner) -> Result<bool> {
    let plain = runner.run(&Setting { has_plain_libc: true, ..baseline.setting.clone() })?;
    Ok(compare::compare(&[plain], &oldest.samples, runner.tolerance())?.difference.is_none())
}
