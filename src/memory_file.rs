//! Files that need no writable folder and no cleaning up.

use std::fs::File;
use std::io::Write;
use std::os::fd::IntoRawFd;
use std::path::PathBuf;

use anyhow::{Context, Result};
use rustix::fs::{MemfdFlags, memfd_create};

/// A path at which this process, and the programs that it starts, can read `contents`.
pub fn memory_file(name: &str, contents: &[u8]) -> Result<PathBuf> {
    let create = || -> std::io::Result<File> {
        let mut file = File::from(memfd_create(name, MemfdFlags::empty())?);
        file.write_all(contents)?;
        Ok(file)
    };
    let file = create().with_context(|| format!("cannot hold {name} in memory"))?;
    Ok(format!("/proc/self/fd/{}", file.into_raw_fd()).into())
}
