//! Follows a command into the programs that it starts, which qemu would leave to run natively.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::sightings::{RUST_FOLDERS, SYSTEM_FOLDERS, Sightings};
use crate::toolchain;

const LOG: &str = "log";

/// Each library's name, its source, and the loader's variable that names it.
const LIBRARIES: [(&str, &str, &str); 2] = [
    ("tailor-follow.so", include_str!("follow.c"), "LD_PRELOAD"),
    ("tailor-loads.so", include_str!("loads.c"), "LD_AUDIT"),
];

pub struct Follower {
    /// Holds the libraries and their log.
    folder: TempDir,
    /// The system's programs that are emulated after all, because they load code under test.
    hosts: RefCell<BTreeSet<PathBuf>>,
}

impl Follower {
    pub fn build() -> Result<Self> {
        // LD_PRELOAD has no way to quote these.
        let is_plain = |folder: &PathBuf| !folder.to_string_lossy().contains([' ', ':']);
        let base = Some(std::env::temp_dir()).filter(is_plain).unwrap_or_else(|| "/tmp".into());
        let folder = TempDir::new_in(base).context("cannot make a temporary folder")?;
        File::create(folder.path().join(LOG))?;
        fs::write(folder.path().join("watch.h"), include_str!("watch.h"))?;
        for (library, source, variable) in LIBRARIES {
            fs::write(folder.path().join("source.c"), source)?;
            let built = Command::new(toolchain::CLANG.find()?)
                .args(["-std=gnu23", "-shared", "-fPIC", "source.c", "-o", library])
                .args((variable == "LD_PRELOAD").then_some("-Wl,-z,initfirst"))
                .arg(format!("-DLIBRARY=\"{library}\""))
                .current_dir(folder.path())
                .output()?;
            let complaint = String::from_utf8_lossy(&built.stderr);
            ensure!(built.status.success(), "clang failed: {}", complaint.trim());
        }
        Ok(Self { folder, hosts: RefCell::default() })
    }

    pub fn attach(&self, command: &mut Command, qemu: &Path, model: &str) {
        for (library, _, variable) in LIBRARIES {
            let ours = self.folder.path().join(library).into_os_string();
            let all: Vec<_> = [ours].into_iter().chain(std::env::var_os(variable)).collect();
            command.env(variable, all.join(OsStr::new(":")));
        }
        command.env("TAILOR_QEMU", qemu).env("TAILOR_QEMU_CPU", model);
        command.env("TAILOR_QEMU_LOG", self.folder.path().join(LOG));
        command.env("TAILOR_QEMU_SYSTEM", lines(SYSTEM_FOLDERS));
        command.env("TAILOR_QEMU_RUST", lines(RUST_FOLDERS));
        command.env("TAILOR_QEMU_HOSTS", lines(&*self.hosts.borrow()));
    }

    /// What the runs so far have loaded and started.
    pub fn sightings(&self) -> Result<Sightings> {
        Sightings::read(&self.folder.path().join(LOG), self.folder.path())
            .context("cannot read which programs were emulated")
    }

    /// Says whether the runs so far must be repeated, because more programs will now be emulated.
    pub fn widen(&self) -> Result<bool> {
        let mut hosts = self.hosts.borrow_mut();
        let known = hosts.len();
        hosts.extend(self.sightings()?.native_hosts);
        if hosts.len() > known {
            File::create(self.folder.path().join(LOG))?;
        }
        Ok(hosts.len() > known)
    }
}

fn lines(items: impl IntoIterator<Item = impl AsRef<OsStr>>) -> OsString {
    let mut lines = OsString::new();
    for item in items {
        lines.extend([item.as_ref(), "\n".as_ref()]);
    }
    lines
}
