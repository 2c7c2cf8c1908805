//! The files that a pack's C sources include. Another run of clang reads them, unseen by build
//! systems and caches.
//!
//! Conditions are not evaluated, so the list holds for every target, and costs no run of clang.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use tailor_model::packs::Pack;

/// Every file that a directive names, with its contents. That covers `#embed`, and a macro that
/// holds a header's name. The system's headers are left out.
pub fn included(pack: &Pack) -> Vec<(PathBuf, Vec<u8>)> {
    let Some(folder) = &pack.folder else { return Vec::new() };
    let sources = pack.files.iter().filter(|(name, _)| name.ends_with(".c"));
    let mut files: Vec<_> = sources.map(|(name, text)| (pack.path(name), text.clone())).collect();
    let (own, mut seen) = (files.len(), BTreeSet::new());
    for index in 0.. {
        let Some((path, text)) = files.get(index).cloned() else { break };
        for name in names(&text) {
            let places = [path.with_file_name(&name), folder.join(&name)];
            if let Some(found) = places.into_iter().find(|place| place.is_file())
                && let Ok(identity) = found.canonicalize()
                && seen.insert(identity)
                && let Ok(contents) = std::fs::read(&found)
            {
                files.push((found, contents));
            }
        }
    }
    files.split_off(own)
}

/// What could be a file's name on the lines of directives.
fn names(text: &[u8]) -> Vec<PathBuf> {
    let (mut names, mut continues) = (Vec::new(), false);
    for line in text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii) {
        if !continues && !line.contains(&b'#') {
            continue;
        }
        continues = line.ends_with(b"\\");
        let strings = line.split(|&byte| byte == b'"').skip(1).step_by(2);
        // A macro can make a string of a bare `name.h`.
        let words = line.split(|byte| b" \t(),<>\"".contains(byte));
        let words = words.filter(|word| word.contains(&b'.') && !line.contains(&b'"'));
        names.extend(strings.chain(words).map(|name| Path::new(OsStr::from_bytes(name)).into()));
    }
    names
}
