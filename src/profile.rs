//! How `tailor profile` tells the compilers, through any build system, which build this is.

use std::ffi::OsString;
use std::io::Write;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::toolchain;

/// Names the folder for raw profiles, in the instrumented build.
const GENERATE: &str = "TAILOR_PROFILE_GENERATE";
/// Names the merged profile, in the optimized build.
const USE: &str = "TAILOR_PROFILE_USE";

/// In that folder: every file that the instrumented build made, each followed by a zero byte.
const OUTPUTS: &str = "outputs";

/// Turns off compiler caches and other machines, which would never see the stage.
pub const LOCAL_COMPILES: [(&str, &str); 3] =
    [("CCACHE_DISABLE", "1"), ("SCCACHE_DIRECT", "false"), ("DISTCC_HOSTS", "localhost")];

pub enum Stage {
    Generate(PathBuf),
    Use(PathBuf),
}

impl Stage {
    pub fn current() -> Option<Self> {
        let path = |name| std::env::var_os(name).filter(|path| !path.is_empty()).map(PathBuf::from);
        path(GENERATE).map(Self::Generate).or_else(|| path(USE).map(Self::Use))
    }

    /// The optimized build by a profile, which is checked here because rustc only warns of a corrupt one.
    pub fn using(profile: &Path) -> Result<Self> {
        let read = Command::new(toolchain::PROFDATA.find()?).arg("show").arg(profile).output()?;
        let complaint = String::from_utf8_lossy(&read.stderr);
        ensure!(
            read.status.success(),
            "cannot use the profile {}",
            complaint.trim().trim_start_matches("error: ")
        );
        Ok(Self::Use(std::path::absolute(profile)?))
    }

    /// Makes this the stage of a command and of all that it starts.
    pub fn impose(&self, command: &mut Command) {
        command.envs(LOCAL_COMPILES);
        match self {
            Self::Generate(folder) => command.env(GENERATE, folder).env_remove(USE),
            Self::Use(profile) => command.env(USE, profile).env_remove(GENERATE),
        };
    }

    fn flag(&self, prefix: &str) -> OsString {
        let (name, path) = match self {
            Self::Generate(folder) => ("profile-generate=", folder),
            Self::Use(profile) => ("profile-use=", profile),
        };
        [prefix.as_ref(), name.as_ref(), path.as_os_str()].join("".as_ref())
    }

    pub fn clang_flag(&self) -> OsString {
        self.flag("-f")
    }

    pub fn rustc_flag(&self) -> OsString {
        self.flag("-C")
    }

    /// Text that changes with the stage and with the profile's contents.
    pub fn fingerprint(&self) -> String {
        let contents = if let Self::Use(profile) = self {
            std::fs::read(profile).unwrap_or_default()
        } else {
            Vec::new()
        };
        format!("{} {}", self.flag("").display(), tailor_model::stable_hash(contents))
    }

    /// Notes files that an instrumented compile is about to write.
    pub fn note_outputs(&self, outputs: impl IntoIterator<Item = PathBuf>) -> std::io::Result<()> {
        let Self::Generate(folder) = self else { return Ok(()) };
        let mut entries = Vec::new();
        for output in outputs {
            entries.extend(std::path::absolute(output)?.as_os_str().as_bytes().iter().chain(&[0]));
        }
        // One write in append mode, so that parallel compiles do not mix their entries.
        std::fs::OpenOptions::new()
            .create(true)
            .append(true)
            .open(folder.join(OUTPUTS))?
            .write_all(&entries)
    }
}

/// The files that were noted in this folder.
pub fn noted_outputs(folder: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read(folder.join(OUTPUTS)).unwrap_or_default();
    let paths = entries.split(|&byte| byte == 0).filter(|entry| !entry.is_empty());
    paths.map(|entry| OsString::from_vec(entry.to_vec()).into()).collect()
}
