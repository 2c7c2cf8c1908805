//! What `cargo tailor` tells the copies of itself that cargo starts.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};
use tailor_model::arch::{Architecture, Triple};
use tailor_model::options::{FINISH_FLAG, Options};

use super::copies::Role;

const VARIABLE: &str = "TAILOR_CARGO_SESSION";

/// Each crate is made to depend on this variable, so cargo rebuilds it when tailor or its flags change.
pub const FINGERPRINT: &str = "TAILOR_FINGERPRINT";

/// The names under which this program stands in for rustc and rustdoc.
pub const RUSTC_LINK: &str = "tailor-rustc";
pub const RUSTDOC_LINK: &str = "tailor-rustdoc";

#[derive(Clone, Serialize, Deserialize)]
pub struct Session {
    /// The folder in which cargo builds. What is compiled elsewhere belongs to another cargo.
    pub folder: PathBuf,
    /// Where this one build keeps the modules that its programs share under LTO. A later build could
    /// not tell whether a file that assembly includes has changed.
    pub cache: PathBuf,
    /// Whether the settings in `Cargo.toml` were at hand, as those of a package to download are not.
    pub has_read_manifest: bool,
    pub host: String,
    /// The user's own `rustc-wrapper`.
    pub wrapper: Option<PathBuf>,
    pub rustdoc: PathBuf,
    pub jobs: usize,
    /// For the passes.
    pub flags: Vec<String>,
    /// Those such as `-Rpass=tailor`.
    pub remarks: Vec<String>,
    /// Whether the passes can read rustc's bitcode.
    pub has_passes: bool,
    pub fingerprint: String,
    /// What build scripts would get from `RUSTFLAGS`, if we had not added a `--target`.
    pub host_flags: Vec<String>,
    pub role: Role,
}

impl Session {
    pub fn current() -> Result<Self> {
        let text = env::var(VARIABLE).context("only `cargo tailor` may start this program")?;
        serde_json::from_str(&text).with_context(|| format!("cannot read {VARIABLE}"))
    }

    pub fn variables(&self) -> Result<[(&'static str, String); 2]> {
        Ok([(VARIABLE, serde_json::to_string(self)?), (FINGERPRINT, self.fingerprint.clone())])
    }

    pub fn options(&self) -> Result<Options> {
        options(&self.flags)
    }
}

pub fn options(flags: &[String]) -> Result<Options> {
    let mut options = Options::default();
    for flag in flags.iter().map(String::as_str).chain([FINISH_FLAG]) {
        options.accept(flag).map_err(Error::msg)?;
    }
    Ok(options)
}

/// The architecture of one of rustc's targets, unless its code is left to rustc alone.
pub fn architecture(target: &str) -> Option<&'static Architecture> {
    let triple = Triple::parse(target);
    triple.architecture().filter(|_| triple.is_linux && !target.ends_with(".json"))
}

/// One of rustc's targets as LLVM spells it.
pub fn llvm_triple(target: &str) -> String {
    match target.split_once('-') {
        Some((isa, rest)) if isa.starts_with("riscv64") => format!("riscv64-{rest}"),
        _ => target.to_owned(),
    }
}

/// Makes a link to this program, at once or not at all, since other builds may be using it.
pub fn link_to_self(path: PathBuf) -> Result<PathBuf> {
    let this = env::current_exe()?;
    let make = |folder: &Path| {
        fs::create_dir_all(folder)?;
        let link = |name: &Path| std::os::unix::fs::symlink(&this, name);
        anyhow::Ok(tempfile::Builder::new().make_in(folder, link)?.persist(&path)?)
    };
    if !fs::read_link(&path).is_ok_and(|found| found == this) {
        make(path.parent().unwrap_or(&path))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(path)
}
