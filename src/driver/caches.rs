//! What compiler caches and distributed builds need. They know a compile by its flags and its
//! preprocessed text, and may compile that text in place of the source, on another machine.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, ensure};
use tailor_model::packs;

use super::Invocation;
use super::packs::included;
use super::scan::InputLanguage;
use crate::profile::Stage;

const PRAGMA: &str = "#pragma tailor_inputs";

/// The hash under this name is for caches alone: such text may be compiled without reparsing.
const REPARSE_PRAGMA: &str = "#pragma tailor_reparsed";

/// `reparsed` gives the files and flags that `-fclone-reparse` reads.
pub fn rewrite(
    invocation: &mut Invocation,
    reparsed: impl FnOnce() -> Result<Option<(Vec<PathBuf>, Vec<u8>)>>,
) -> Result<()> {
    if invocation.has("-E") {
        // What is no source, such as a linker script, could not hold a pragma.
        if invocation.sources().is_empty() {
            return Ok(());
        }
        let reparsed = if invocation.options.reparse.is_on() { reparsed()? } else { None };
        let reparsed = reparsed.map(|(files, mut all)| {
            all.extend(files.iter().flat_map(std::fs::read).flatten());
            Unseen::new(REPARSE_PRAGMA, files, all)
        });
        for unseen in Unseen::of(invocation)?.into_iter().chain(reparsed) {
            // One argument has no room for the names of all the headers.
            for lines in unseen.lines() {
                let lines = format!("-UTAILOR_INPUTS\n#ifndef __ASSEMBLER__\n{lines}\n#endif");
                invocation.add_to_front_end([lines.into()]);
            }
        }
        return Ok(());
    }
    // distcc answers these errors by compiling the source locally.
    for (input, _) in invocation.inputs().filter(|input| input.1 == InputLanguage::Preprocessed) {
        let name = input.display();
        ensure!(
            !invocation.options.reparse.is_on(),
            "-fclone-reparse needs the source, but {name} is already preprocessed"
        );
        // A pipe can be read only once, and clang reports a file that cannot be read.
        let text = input.is_file().then(|| std::fs::read(input).ok()).flatten().unwrap_or_default();
        let text = String::from_utf8_lossy(&text);
        if let Some(pragma) = text.lines().find(|line| line.starts_with(PRAGMA)) {
            ensure!(
                Unseen::of(invocation)?.is_some_and(|unseen| unseen.pragma == pragma),
                "{name} was preprocessed with other packs, or another profile, than it is compiled with"
            );
        }
    }
    Ok(())
}

/// What shapes the object, though neither the flags nor an `#include` show its contents: the
/// files of packs, the stage of `tailor profile`, and the text that other levels see.
struct Unseen {
    files: Vec<PathBuf>,
    /// Holds a hash of it all.
    pragma: String,
}

impl Unseen {
    fn of(invocation: &Invocation) -> Result<Option<Self>> {
        let read = |path: &Path| std::fs::read(path);
        let packs = packs::load(&invocation.options.packs.extensions, &read).map_err(Error::msg)?;
        let mut all =
            Stage::current().map(|stage| stage.fingerprint()).unwrap_or_default().into_bytes();
        let mut files = Vec::new();
        for pack in packs.iter().filter(|pack| pack.folder.is_some()) {
            files.extend(pack.files.keys().map(|name| pack.path(name)));
            all.extend(pack.files.values().flat_map(|contents| contents.iter().chain(&[0])));
            for (path, contents) in included(pack) {
                files.push(path);
                all.extend(contents.into_iter().chain([0]));
            }
        }
        Ok((!all.is_empty()).then(|| Self::new(PRAGMA, files, all)))
    }

    fn new(pragma: &str, files: Vec<PathBuf>, contents: Vec<u8>) -> Self {
        Self { files, pragma: format!("{pragma} x{:016x}", tailor_model::stable_hash(contents)) }
    }

    /// Lines for the preprocessed text that compile to nothing. ccache watches each file that a
    /// line marker names; sccache drops the markers, and sees the pragma.
    fn lines(&self) -> impl Iterator<Item = String> {
        let markers = self.files.iter().map(|path| {
            let spell = |&byte: &u8| match byte {
                b'-'..=b'9' | b'A'..=b'Z' | b'_' | b'a'..=b'z' => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            let name: String = path.as_os_str().as_encoded_bytes().iter().map(spell).collect();
            quietly("-Wgnu-line-marker", &format!("# 1 \"{name}\" 1\n# 1 \"<command line>\" 2"))
        });
        markers.chain([quietly("-Wunknown-pragmas", &self.pragma)])
    }
}

fn quietly(warning: &str, lines: &str) -> String {
    format!(
        "#pragma clang diagnostic push\n\
         #pragma clang diagnostic ignored \"{warning}\"\n\
         {lines}\n\
         #pragma clang diagnostic pop"
    )
}
