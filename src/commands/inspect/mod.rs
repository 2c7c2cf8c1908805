//! `tailor inspect`.

mod check;
mod clones;
mod code;
mod decode;
mod files;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use serde::Serialize;

use crate::host::Host;

#[derive(clap::Args)]
pub struct Arguments {
    /// ELF or PE files, stripped or not; objects and archives; folders; wheels and other zip files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Find instructions above the baseline, outside clones and functions with their own target
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    limits: check::Limits,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Report {
    Clones(clones::Report),
    Check(check::Report),
}

impl Report {
    fn of(arguments: &Arguments, host: Option<&Host>, path: &Path, data: &[u8]) -> Result<Self> {
        let clones = clones::Report::of(path, data, host)?;
        match arguments.check {
            true => check::file(path, data, &arguments.limits).map(Self::Check),
            false => Ok(Self::Clones(clones)),
        }
    }

    /// The cloned functions, or the instructions above the baseline.
    fn count(&self) -> usize {
        match self {
            Self::Clones(report) => report.count(),
            Self::Check(report) => report.count(),
        }
    }

    fn print(&self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Clones(report) => report.print(out),
            Self::Check(report) => report.print(out),
        }
    }
}

#[derive(Default, Serialize)]
struct Collection {
    files: Vec<Report>,
    /// Each names a file that could not be read.
    errors: Vec<String>,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (host, mut all) = (Host::detect(), Collection::default());
    let is_single = matches!(&arguments.paths[..], [path] if !files::is_collection(path));
    let mut visit = |path: &Path, data: Result<Vec<u8>>| {
        let report = data.and_then(|data| Report::of(arguments, host.as_ref(), path, &data));
        match report.with_context(|| path.display().to_string()) {
            Ok(report) => all.files.push(report),
            Err(error) if is_single => return Err(error),
            Err(error) => {
                eprintln!("tailor: error: {error:#}");
                all.errors.push(format!("{error:#}"));
            }
        }
        Ok(())
    };
    arguments.paths.iter().try_for_each(|path| files::walk(path, &mut visit))?;

    match (arguments.json, is_single) {
        (true, true) => writeln!(out, "{}", serde_json::to_string_pretty(&all.files[0])?)?,
        (true, false) => writeln!(out, "{}", serde_json::to_string_pretty(&all)?)?,
        (false, _) => all.files.iter().try_for_each(|report| report.print(out))?,
    }
    if !arguments.json && !is_single {
        writeln!(out, "{}", all.summary(arguments.check))?;
    }
    let has_findings = arguments.check && all.files.iter().any(|report| report.count() > 0);
    let is_blind = arguments.check && all.files.is_empty();
    if is_blind && all.errors.is_empty() {
        eprintln!("tailor: error: nothing was checked: these paths hold no ELF or PE code");
    }
    Ok(if has_findings || is_blind || !all.errors.is_empty() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

impl Collection {
    fn summary(&self, is_check: bool) -> String {
        let total = self.files.iter().map(Report::count).sum();
        let holders = self.files.iter().filter(|report| report.count() > 0).count();
        let found = match is_check {
            true => format!("{} above the baseline", counted(total, "instruction")),
            false => counted(total, "cloned function"),
        };
        let place = if holders > 0 { format!(" in {holders} of ") } else { " in ".to_owned() };
        let unread = match self.errors.len() {
            0 => String::new(),
            count => format!("; {count} more could not be read"),
        };
        format!("Total: {found}{place}{}{unread}", counted(self.files.len(), "compiled file"))
    }
}

fn counted(count: usize, noun: &str) -> String {
    match count {
        0 => format!("no {noun}s"),
        1 => format!("1 {noun}"),
        _ => format!("{count} {noun}s"),
    }
}
