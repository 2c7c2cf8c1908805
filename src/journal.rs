//! How `tailor report` hears, through any build system, of what the compilers did.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tailor_model::journal::Note;
use tailor_model::record::Record;
use tailor_model::target::DEFAULT;

use crate::records;

/// Names the journal's file, for all that the build starts.
pub const VARIABLE: &str = "TAILOR_JOURNAL";

pub fn current() -> Option<String> {
    std::env::var(VARIABLE).ok().filter(|path| !path.is_empty())
}

/// One command of the compiler's that makes objects or a program.
pub struct Job {
    pub journal: String,
    pub sources: Vec<PathBuf>,
    /// The flag that fits them to the building machine.
    pub native: Option<String>,
    pub outputs: Vec<PathBuf>,
    pub links: bool,
}

impl Job {
    /// The build may delete its files before it ends, so they are read now.
    pub fn note_success(&self) -> Result<()> {
        let whole =
            |path: &Path| path.canonicalize().unwrap_or(path.to_owned()).display().to_string();
        let compiled = |source: &PathBuf| Note::Compiled {
            source: whole(source),
            output: self.outputs.first().map(|it| whole(it)).unwrap_or_default(),
            native: self.native.clone(),
        };
        let mut notes: Vec<_> = self.sources.iter().map(compiled).collect();
        for output in self.outputs.iter().filter(|output| output.is_file()) {
            // Bitcode has no sizes yet, and the link will have them.
            let all =
                records::members(output).into_iter().flatten().flat_map(|member| member.records);
            notes.extend(all.filter(|(record, _)| record.target != DEFAULT).map(
                |(record, bytes)| {
                    let Record { function, unit, target, loop_number, .. } = record;
                    let key = format!("{unit} {target} {bytes} {}", loop_number.unwrap_or(0));
                    Note::Cloned {
                        output: whole(output),
                        is_object: !self.links,
                        symbol: function,
                        key,
                        bytes: bytes.into(),
                    }
                },
            ));
        }
        Note::append_all(&notes, &self.journal).context("cannot write to the report's journal")
    }
}
