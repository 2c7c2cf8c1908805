//! Tells from the follower's log which code under test was emulated, and which was not.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use object::{Object, ReadCache};
use tailor_model::record::{SECTION, TARGETS_SECTION};

/// How the paths of the system's files start.
pub const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr/bin/", "/usr/sbin/", "/usr/lib", "/usr/local/bin/", "/bin/", "/sbin/", "/lib"];
/// What the paths of Rust's tools hold.
pub const RUST_FOLDERS: [&str; 2] = ["/.rustup/", "/.cargo/bin/"];

/// Each member is a program.
#[derive(Default)]
pub struct Sightings {
    /// They held code under test, under qemu.
    pub emulated: BTreeSet<PathBuf>,
    /// They held code under test, and ran natively.
    pub native_hosts: BTreeSet<PathBuf>,
    /// They ran natively, and are under test or may have started what is.
    pub unseen: BTreeSet<PathBuf>,
    /// Whether the command started any.
    pub has_children: bool,
}

impl Sightings {
    /// The files in the folder `ours` are the follower's own.
    pub fn read(log: &Path, ours: &Path) -> io::Result<Self> {
        let (ours, mut judged) = (ours.canonicalize()?, BTreeMap::new());
        let mut counts = |file: PathBuf| {
            let judge = |file: &PathBuf| !file.starts_with(&ours) && is_under_test(file);
            *judged.entry(file).or_insert_with_key(judge)
        };
        let (mut seen, mut restarted, mut started) =
            (Self::default(), BTreeSet::new(), BTreeSet::new());
        let mut fields = BufReader::new(File::open(log)?).split(0);
        while let (Some(event), Some(program), Some(file)) =
            (fields.next(), fields.next(), fields.next())
        {
            let [program, file] = [program?, file?].map(OsString::from_vec).map(PathBuf::from);
            let event = event?;
            seen.has_children |= event != b"emulated";
            let set = match &event[..] {
                b"restarted" => &mut restarted,
                b"lost" => &mut seen.unseen,
                _ if !counts(file) => continue,
                b"emulated" => &mut seen.emulated,
                b"started" => &mut started,
                _ => &mut seen.native_hosts,
            };
            set.insert(program);
        }
        // The loader has done its work by the time that a program is restarted.
        seen.native_hosts.retain(|program| !restarted.contains(program));
        seen.unseen.extend(started.difference(&restarted).cloned());
        Ok(seen)
    }
}

/// Whether a file is the user's own, or one that tailor built and that has been installed.
pub fn is_under_test(file: &Path) -> bool {
    let path = file.to_string_lossy();
    let is_systems = SYSTEM_FOLDERS.iter().any(|folder| path.starts_with(folder))
        || RUST_FOLDERS.iter().any(|folder| path.contains(folder));
    if is_systems { has_records(file) } else { !crate::plugins::is_plugin(file) }
}

pub fn has_records(file: &Path) -> bool {
    let Ok(data) = File::open(file).map(ReadCache::new) else { return false };
    object::File::parse(&data).is_ok_and(|file| {
        [SECTION, TARGETS_SECTION].iter().any(|name| file.section_by_name(name).is_some())
    })
}
