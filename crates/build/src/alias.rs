//! Gives an executable a second name, which cargo cannot: rustc refuses a `+` in a crate's name.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::out_dir;

/// Links `alias` to `executable` in cargo's output folder, and in the folder that
/// `cargo install` is about to fill, if that is what runs this build.
pub fn add_alias(alias: &str, executable: &str) {
    let installed = install_root().map(|root| root.join("bin"));
    if installed.is_some() {
        // No such file exists, so the next installation runs this again, wherever it goes.
        println!("cargo::rerun-if-changed={}", out_dir().join("always").display());
    }
    for folder in out_dir().ancestors().nth(3).map(Path::to_owned).into_iter().chain(installed) {
        let link = folder.join(alias);
        let made = fs::create_dir_all(&folder)
            .and_then(|()| std::os::unix::fs::symlink(executable, &link));
        if let Err(error) = made
            && !fs::read_link(&link).is_ok_and(|target| target == Path::new(executable))
        {
            println!("cargo::warning=cannot link {} to {executable}: {error}", link.display());
        }
    }
}

/// Cargo tells a build script nothing of an installation, so this reads cargo's command line.
fn install_root() -> Option<PathBuf> {
    let cargo = PathBuf::from(format!("/proc/{}", std::os::unix::process::parent_id()));
    let line = fs::read(cargo.join("cmdline")).ok()?;
    let mut arguments =
        line.split(|&byte| byte == 0).skip_while(|&argument| argument != b"install");
    arguments.next()?;
    let mut root = env::var_os("CARGO_INSTALL_ROOT").or_else(|| env::var_os("CARGO_HOME"));
    while let Some(argument) = arguments.next() {
        let value = if argument == b"--root" {
            arguments.next()
        } else {
            argument.strip_prefix(b"--root=")
        };
        root = value.map(|value| OsStr::from_bytes(value).to_owned()).or(root);
    }
    let root = root.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")))?;
    Some(fs::read_link(cargo.join("cwd")).ok()?.join(root))
}
