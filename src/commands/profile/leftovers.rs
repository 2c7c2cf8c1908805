//! Finds what a counting build made by other tools than the compiler: renamed objects, archives, copies.

use std::fs::{self, DirEntry, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How ELF files and archives start.
const SIGNATURES: [&[u8; 4]; 2] = [b"\x7fELF", b"!<ar"];

/// The files below `root`, written since `start`, whose code would put its counts into `counts`.
/// That folder's name is new, so no other build's files hold it.
pub fn find(root: &Path, start: SystemTime, counts: &Path) -> Vec<PathBuf> {
    let (mut folders, mut found) = (vec![root.to_owned()], Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            match entry.file_type() {
                Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                Ok(kind) if kind.is_file() && counts_into(&entry, start, counts) == Some(true) => {
                    found.push(entry.path());
                }
                _ => {}
            }
        }
    }
    found
}

fn counts_into(file: &DirEntry, start: SystemTime, counts: &Path) -> Option<bool> {
    (file.metadata().ok()?.modified().ok()? >= start).then_some(())?;
    let mut signature = [0; 4];
    File::open(file.path()).ok()?.read_exact(&mut signature).ok()?;
    let contents = SIGNATURES.contains(&&signature).then(|| fs::read(file.path()).ok())??;
    Some(memchr::memmem::find(&contents, counts.as_os_str().as_encoded_bytes()).is_some())
}
