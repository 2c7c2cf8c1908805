//! `tailor ext`.

mod check;
mod new;
mod program;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Error, Result};
use tailor_model::packs::{self, Pack};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the builtins of packs, with their lowerings
    List {
        /// Names or folders of packs [default: the built-in packs]
        packs: Vec<String>,
    },
    /// Create a working pack to start from
    New {
        /// The folder to create, whose name becomes the pack's
        folder: PathBuf,
    },
    /// Compile every lowering, and compare it with its fallback on random input
    Check(check::Arguments),
}

pub fn run(command: &Command, out: &mut impl Write) -> Result<ExitCode> {
    match command {
        Command::List { packs } => list(packs, out)?,
        Command::New { folder } => new::run(folder, out)?,
        Command::Check(arguments) => return check::run(arguments, out),
    }
    Ok(ExitCode::SUCCESS)
}

/// Each of these packs, or else each built-in one, with what `-fextension` calls it.
fn load(extensions: &[String]) -> Result<Vec<(String, Pack)>> {
    let built_in: Vec<_> = packs::built_in_names().map(str::to_owned).collect();
    let load = |extension: &String| {
        let loaded = packs::load(std::slice::from_ref(extension), &|path| std::fs::read(path));
        Ok((extension.clone(), loaded.map_err(Error::msg)?.remove(0)))
    };
    if extensions.is_empty() { &built_in } else { extensions }.iter().map(load).collect()
}

fn list(extensions: &[String], out: &mut impl Write) -> Result<()> {
    for (_, pack) in load(extensions)? {
        writeln!(out, "{}", format!("{} {}  {}", pack.name, pack.version, pack.about).trim_end())?;
        writeln!(out, "  macros: {}", pack.macros.join(", "))?;
        for builtin in &pack.builtins {
            let lowerings: Vec<_> = builtin.lowerings.iter().map(ToString::to_string).collect();
            writeln!(out, "  {builtin}: {}", lowerings.join(", "))?;
        }
    }
    Ok(())
}
