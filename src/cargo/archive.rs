//! Finishes a `staticlib`, which rustc never hands to a linker: its bitcode becomes plain objects.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::read::archive::ArchiveFile;

use crate::{plugins, toolchain};

/// `level` is rustc's `opt-level`. An archive that cannot be finished is removed.
pub fn finish(archive: &Path, level: &str) -> Result<()> {
    replace_bitcode(archive, level)
        .inspect_err(|_| _ = fs::remove_file(archive))
        .with_context(|| format!("cannot finish {}", archive.display()))
}

fn replace_bitcode(archive: &Path, level: &str) -> Result<()> {
    let (archive, scratch) = (std::path::absolute(archive)?, tempfile::tempdir()?);
    let run = |tool: &mut Command| {
        let status = tool.current_dir(&scratch).status()?;
        ensure!(status.success(), "{} ended with {status}", tool.get_program().display());
        Ok(())
    };

    let data = fs::read(&archive)?;
    let (mut names, mut inputs) = (Vec::new(), Vec::new());
    for member in ArchiveFile::parse(&*data)?.members() {
        let member = member?;
        let contents = member.data(&*data)?;
        if contents.starts_with(b"BC\xc0\xde") {
            let input = format!("{}.bc", inputs.len());
            fs::write(scratch.path().join(&input), contents)?;
            inputs.push(input);
            names.push(OsStr::from_bytes(member.name()));
        }
    }
    if inputs.is_empty() {
        return Ok(());
    }

    // Each module stays an object of its own, so that a linker takes only those that it needs.
    let mut plugin = OsString::from("--load-pass-plugin=");
    plugin.push(plugins::PASSES.path()?);
    let level = if ["1", "3"].contains(&level) { level } else { "2" };
    run(Command::new(toolchain::LLD.find()?)
        .args(["-r", "-o", "unused", "--lto-obj-path=tailored", &format!("--lto-O{level}")])
        .arg(plugin)
        .args(&inputs))?;

    // lld numbers its objects from the second on, and may leave the first empty.
    let mut objects = Vec::new();
    for number in 0..=inputs.len() {
        let suffix = if number == 0 { String::new() } else { number.to_string() };
        let made = scratch.path().join(format!("tailored{suffix}"));
        if fs::metadata(&made).is_ok_and(|found| found.len() > 0) {
            let object = format!("tailored-{number}.o");
            fs::rename(made, scratch.path().join(&object))?;
            objects.push(object);
        }
    }
    let archiver = toolchain::ARCHIVER.find()?;
    run(Command::new(&archiver).arg("dS").arg(&archive).args(names))?;
    run(Command::new(&archiver).arg("qs").arg(&archive).args(objects))
}
