//! LLVM's tools under the names by which CMake looks for them. It takes `tailor-` in `tailor-cc`
//! for a toolchain's prefix, and expects that prefix on the archiver and the scanner too.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use super::Name;
use super::stock::{self, Reader};
use crate::memory_file::memory_file;
use crate::toolchain::{ARCHIVER, RANLIB, SCANNER, Tool};

pub fn named(name: &Name) -> Option<Tool> {
    [ARCHIVER, RANLIB, SCANNER].into_iter().find(|tool| name.as_str().ends_with(tool.name))
}

pub fn run(tool: Tool) -> Result<ExitCode> {
    let mut arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let path = tool.find()?;
    if tool.name == SCANNER.name {
        arguments = for_scanner(arguments)?;
    }
    Err(Command::new(&path).args(arguments).exec())
        .with_context(|| format!("cannot run {}", path.display()))
}

/// The scanner is given one command after `--`, or a database of them.
fn for_scanner(arguments: Vec<OsString>) -> Result<Vec<OsString>> {
    let (mut given, mut kept) = (arguments.into_iter(), Vec::new());
    while let Some(argument) = given.next() {
        let word = argument.as_bytes();
        let option = word.strip_prefix(b"--").or(word.strip_prefix(b"-"));
        let database = match option.and_then(|it| it.strip_prefix(b"compilation-database")) {
            Some([]) => given.next(),
            Some([b'=', path @ ..]) => Some(OsStr::from_bytes(path).to_owned()),
            _ => None,
        };
        if let Some(path) = database {
            let text = stock::database(path.as_ref(), Reader::Scanner)?;
            kept.extend([
                "-compilation-database".into(),
                memory_file("the database", text.as_bytes())?.into(),
            ]);
        } else if argument == "--" {
            let line: Vec<_> = given.by_ref().collect();
            kept.push(argument);
            kept.extend(stock::line(&line, Reader::Scanner)?.unwrap_or(line));
        } else {
            kept.push(argument);
        }
    }
    Ok(kept)
}
