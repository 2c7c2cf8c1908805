//! `tailor compile-commands`: a build's commands, as clang's own tools can read them.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::driver::stock::{self, Reader};

#[derive(clap::Args)]
pub struct Arguments {
    /// A compile_commands.json, or the build folder that holds one
    path: PathBuf,
}

pub fn run(Arguments { path }: &Arguments, out: &mut impl Write) -> Result<()> {
    let file = if path.is_dir() { &path.join("compile_commands.json") } else { path };
    Ok(writeln!(out, "{}", stock::database(file, Reader::Parser)?)?)
}
