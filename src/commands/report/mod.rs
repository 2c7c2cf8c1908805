//! `tailor report`: one page on a whole build.

mod page;
mod summary;

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use summary::Summary;
use tailor_model::journal::Note;

use super::shell;
use crate::interrupts::Interrupts;
use crate::journal;

#[derive(clap::Args)]
pub struct Arguments {
    /// A shell command that builds the program with $CC and $CXX; its output goes to standard error
    #[arg(long, value_name = "COMMAND")]
    build: String,
    /// Print JSON, with nothing left out
    #[arg(long)]
    json: bool,
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let interrupts = Interrupts::defer()?;
    let outcome = build(&arguments.build, &interrupts);
    interrupts.deliver()?;
    let summary = match outcome {
        Ok(notes) => Summary::of(notes, &std::env::current_dir()?.canonicalize()?),
        Err(error) => return shell::status_of(error),
    };
    ensure!(
        summary.files > 0,
        "the build compiled no C or C++ file with tailor\n\
         It must use $CC and $CXX; if it was up to date, clean it first, as in --build 'make clean all'."
    );
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&summary)?)?;
    } else {
        page::print(&summary, out)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn build(line: &str, interrupts: &Interrupts) -> Result<Vec<Note>> {
    let file = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
    shell::run(line, interrupts, |shell| {
        shell.env(journal::VARIABLE, file.path()).stdout(std::io::stderr());
    })?;
    Ok(Note::decode_all(&String::from_utf8_lossy(&std::fs::read(file.path())?)))
}
