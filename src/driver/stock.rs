//! Compile commands for the tools that hold a clang of their own, and load no plugin.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::scan::scan;
use super::{Invocation, Name, PREDEFINED, fp, packs, response};

/// What may stand before the compiler.
const LAUNCHERS: [&str; 3] = ["ccache", "sccache", "distcc"];

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    /// It must find the files that tailor will read.
    Scanner,
    /// It could not parse what a program keeps for tailor alone.
    Parser,
}

/// Clang's command line for one of tailor's. Another compiler's gives nothing.
pub fn line(line: &[OsString], reader: Reader) -> Result<Option<Vec<OsString>>> {
    let launchers = line.iter().take_while(|word| LAUNCHERS.contains(&Name::of(word).as_str()));
    let Some((compiler, arguments)) =
        line[launchers.count()..].split_first().filter(|(compiler, _)| is_ours(compiler))
    else {
        return Ok(None);
    };
    let name = Name::of(compiler);
    let mut invocation = Invocation::parse(&scan(&response::expand(&name, arguments.to_vec())?))?;
    fp::prepare_sources(&mut invocation)?;
    packs::rewrite(&mut invocation)?;
    invocation.added.extend((reader == Reader::Scanner).then(|| PREDEFINED.into()));

    let clang = name.clang_with_flags()?;
    let start = [clang.get_program()].into_iter().chain(clang.get_args()).map(OsStr::to_owned);
    Ok(Some(start.chain(invocation.added.clone()).chain(invocation.words()).collect()))
}

fn is_ours(compiler: &OsStr) -> bool {
    let has_our_name = |path: &OsStr| Name::of(path).as_str().contains("tailor-");
    let file = || crate::locate(Path::new(compiler))?.canonicalize().ok();
    has_our_name(compiler) || file().is_some_and(|file| has_our_name(file.as_os_str()))
}

#[derive(Deserialize, Serialize)]
struct Entry {
    directory: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Vec<String>>,
    #[serde(flatten)]
    rest: serde_json::Map<String, serde_json::Value>,
}

/// The text of a `compile_commands.json`, with each of tailor's commands turned into clang's.
pub fn database(path: &Path, reader: Reader) -> Result<String> {
    let read = || -> Result<Vec<Entry>> { Ok(serde_json::from_slice(&std::fs::read(path)?)?) };
    let mut entries = read().with_context(|| format!("cannot read {}", path.display()))?;
    let here = std::env::current_dir().context("cannot find the current folder")?;
    for (number, entry) in (1..).zip(&mut entries) {
        // Response files and packs are named from there. Without the folder, the tool complains.
        _ = std::env::set_current_dir(&entry.directory);
        let done = entry.translate(reader);
        std::env::set_current_dir(&here)?;
        done.with_context(|| format!("{}: entry {number}", path.display()))?;
    }
    Ok(serde_json::to_string_pretty(&entries)?)
}

impl Entry {
    fn translate(&mut self, reader: Reader) -> Result<()> {
        let words = self.arguments.clone().or_else(|| shlex::split(self.command.as_ref()?));
        let words = words.context("it has no 'arguments', and no well-quoted 'command'")?;
        let words: Vec<_> = words.into_iter().map(OsString::from).collect();
        if let Some(stock) = line(&words, reader)? {
            self.arguments = Some(stock.iter().map(|word| word.display().to_string()).collect());
            self.command = None;
        }
        Ok(())
    }
}
