//! What `tailor verify` prints.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;

use super::compare::{Comparison, Difference};
use super::plan::{Setting, Skipped};
use super::runner::{Ending, Sample};

#[derive(Serialize)]
pub struct Report {
    command: Vec<String>,
    /// No level differs from the baseline.
    agree: bool,
    /// How the baseline ended, as a shell counts it.
    status: i32,
    #[serde(skip)]
    ending: Ending,
    /// The baseline comes first.
    levels: Vec<Row>,
    skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Row {
    pub name: String,
    runs: usize,
    pub difference: Option<Difference>,
    /// The places that were left out, because they vary from run to run.
    varying: Vec<String>,
    note: Option<String>,
    /// The programs that ran on the oldest CPU.
    pub emulated: Vec<String>,
    /// The median time.
    pub seconds: Option<f64>,
}

impl Row {
    pub fn new(setting: &Setting, comparison: Comparison, samples: &[Sample]) -> Self {
        let mut times: Vec<_> = samples.iter().map(|sample| sample.time).collect();
        times.sort();
        Self {
            name: setting.name.clone(),
            runs: samples.len(),
            difference: comparison.difference,
            varying: comparison.varying,
            note: None,
            emulated: Vec::new(),
            seconds: Some(times[times.len() / 2].as_secs_f64()),
        }
    }

    /// Turns the difference into a note, because it is no clone's fault.
    pub fn excuse(&mut self, cause: &str) {
        self.note =
            self.difference.take().map(|difference| format!("{}: {cause}", difference.place));
    }

    fn remarks(&self) -> String {
        const LISTED: usize = 4;
        let mut programs = self.emulated[..self.emulated.len().min(LISTED)].join(", ");
        if self.emulated.len() > LISTED {
            programs += &format!(" and {} more", self.emulated.len() - LISTED);
        }
        let emulated = (!programs.is_empty()).then(|| format!("  (emulated: {programs})"));
        self.note.iter().map(|note| format!(", but for {note}")).chain(emulated).collect()
    }
}

impl Report {
    pub fn new(
        command: &[OsString],
        ending: Ending,
        levels: Vec<Row>,
        skipped: Vec<Skipped>,
    ) -> Self {
        Self {
            command: command.iter().map(|word| word.display().to_string()).collect(),
            agree: levels.iter().all(|row| row.difference.is_none()),
            status: match ending {
                Ending::Status(status) => status,
                Ending::Signal(signal) => 128 + signal,
                Ending::TimedOut => 1,
            },
            ending,
            levels,
            skipped,
        }
    }

    /// A test suite that fails at every level must not pass for verified.
    pub fn exit_code(&self) -> ExitCode {
        let status = u8::try_from(self.status).ok().filter(|_| self.agree);
        status.map_or(ExitCode::FAILURE, ExitCode::from)
    }

    pub fn print(&self, json: bool, out: &mut impl Write) -> Result<()> {
        if json {
            return Ok(writeln!(out, "{}", serde_json::to_string_pretty(self)?)?);
        }
        let baseline = &self.levels[0];
        writeln!(out, "{:<18} baseline, {}", baseline.name, self.ending)?;
        for row in &self.levels[1..] {
            let Some(Difference { place, expected, found }) = &row.difference else {
                writeln!(out, "{:<18} same{}", row.name, row.remarks())?;
                continue;
            };
            writeln!(out, "{:<18} DIFFERS in {place}{}", row.name, row.remarks())?;
            writeln!(out, "    expected: {expected}\n    found:    {found}")?;
        }
        for Skipped { name, reason } in &self.skipped {
            writeln!(out, "{name:<18} not run: {reason}")?;
        }
        self.print_times(out)?;
        writeln!(out)?;
        let mut varying: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for row in &self.levels {
            for place in row
                .varying
                .iter()
                .filter(|_| row.name == baseline.name || row.varying != baseline.varying)
            {
                varying.entry(place).or_default().push(row.name.as_str());
            }
        }
        for (place, levels) in varying {
            let levels = levels.join(", ");
            writeln!(
                out,
                "Not compared, because it varies between runs at one level: {place} (seen at {levels})"
            )?;
        }
        Ok(writeln!(out, "{}", self.conclusion())?)
    }

    fn print_times(&self, out: &mut impl Write) -> Result<()> {
        let Some(baseline) = self.levels[0].seconds else { return Ok(()) };
        writeln!(out, "\n{:<18} {:>12}{:>10}{:>6}", "level", "median time", "speed-up", "runs")?;
        for row in &self.levels {
            if let Some(seconds) = row.seconds {
                let (time, gain) = (seconds * 1e3, baseline / seconds);
                writeln!(out, "{:<18} {time:>9.1} ms{gain:>9.2}x{:>6}", row.name, row.runs)?;
            }
        }
        Ok(())
    }

    fn conclusion(&self) -> String {
        let differing = self.levels.iter().filter(|row| row.difference.is_some());
        let differing: Vec<_> = differing.map(|row| row.name.as_str()).collect();
        if !self.agree {
            format!("Results differ from {} at: {}", self.levels[0].name, differing.join(", "))
        } else if self.levels.len() == 1 {
            "Only the baseline ran, so nothing was compared.".to_owned()
        } else if self.ending.is_success() {
            "All levels that ran agree.".to_owned()
        } else {
            format!("All levels that ran agree, but the command fails: {}.", self.ending)
        }
    }
}
