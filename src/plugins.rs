//! The plugins and the header, which travel inside the commands and are unpacked on first use.

use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustix::fs::{Access, AtFlags, CWD, Mode, OFlags, access, linkat, open};
use tempfile::NamedTempFile;

use crate::memory_file::memory_file;

pub struct Embedded {
    file: &'static str,
    contents: &'static [u8],
}

macro_rules! embedded {
    ($file:literal) => {
        Embedded { file: $file, contents: include_bytes!(concat!(env!("OUT_DIR"), "/", $file)) }
    };
}

/// For `opt` and the linker.
pub static PASSES: Embedded = embedded!("libtailor_passes.so");
/// For clang. It holds the passes too.
pub static FRONT_END: Embedded = embedded!("libtailor_frontend.so");

/// For the programs that are compiled.
pub static ROUNDING_HEADER: Embedded = Embedded {
    file: "include/tailor/rounding.h",
    contents: include_bytes!("../include/tailor/rounding.h"),
};

impl Embedded {
    /// A path from which a child process can load the plugin, even if nothing is writable.
    pub fn path(&self) -> Result<PathBuf> {
        self.cached().or_else(|_| self.in_memory())
    }

    pub fn in_memory(&self) -> Result<PathBuf> {
        memory_file(self.file, self.contents)
    }

    /// A path that lasts: in the user's cache, in a folder named after this build.
    pub fn cached(&self) -> Result<PathBuf> {
        let folder = cache_folder().context("neither XDG_CACHE_HOME nor HOME names a folder")?;
        let path = folder.join(self.file);
        let folder = path.parent().unwrap_or(&folder);
        if !self.is_at(&path).unwrap_or(false) {
            self.unpack(folder, &path)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        // This also fails on a file system that is mounted `noexec`.
        access(&path, Access::READ_OK | Access::EXEC_OK)
            .with_context(|| format!("cannot load {}", path.display()))?;
        Ok(path)
    }

    /// Compares every byte, because a crash can damage a file and leave its size and its times.
    fn is_at(&self, path: &Path) -> std::io::Result<bool> {
        let found = fs::metadata(path)?;
        if found.len() != self.contents.len() as u64 || found.permissions().mode() & 0o100 == 0 {
            return Ok(false);
        }
        let (mut file, mut buffer) = (File::open(path)?, vec![0; 64 << 10]);
        for expected in self.contents.chunks(buffer.len()) {
            let part = &mut buffer[..expected.len()];
            file.read_exact(part)?;
            if part != expected {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The file appears whole or not at all, so any number of compiles may race here.
    fn unpack(&self, folder: &Path, path: &Path) -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        let fill = |mut file: &File| {
            file.write_all(self.contents)?;
            file.set_permissions(Permissions::from_mode(0o755))
        };
        // A file with no name yet leaves nothing behind when the compile is interrupted.
        let staged = match open(folder, OFlags::TMPFILE | OFlags::WRONLY, Mode::RWXU) {
            Ok(nameless) => {
                let file = File::from(nameless);
                fill(&file)?;
                let source = format!("/proc/self/fd/{}", file.as_raw_fd());
                let link =
                    |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
                tempfile::Builder::new()
                    .make_in(folder, link)
                    .ok()
                    .map(NamedTempFile::into_temp_path)
            }
            Err(_) => None,
        };
        // Not every file system has such files, and not every build root has /proc.
        let staged = match staged {
            Some(staged) => staged,
            None => {
                let file = NamedTempFile::new_in(folder)?;
                fill(file.as_file())?;
                file.into_temp_path()
            }
        };
        Ok(staged.persist(path)?)
    }
}

/// Whether a path is that of a plugin, in the cache or in memory.
pub fn is_plugin(path: &Path) -> bool {
    [&PASSES, &FRONT_END].iter().any(|plugin| path.to_string_lossy().contains(plugin.file))
}

fn cache_folder() -> Option<PathBuf> {
    let absolute =
        |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    let base = absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?;
    Some(base.join("tailor").join(env!("TAILOR_BUILD_ID")))
}
