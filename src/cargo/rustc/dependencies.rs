//! Adds to the file from which cargo learns when to compile a crate again.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cargo::session::FINGERPRINT;

pub fn add(path: &Path, files: &[PathBuf], fingerprint: &str) -> Result<()> {
    let Ok(text) = fs::read_to_string(path) else { return Ok(()) };
    // Cargo reads only the first rule.
    let (rule, rest) = text.split_once('\n').unwrap_or((&text, ""));
    let escaped = |file: &PathBuf| format!(" {}", file.display().to_string().replace(' ', "\\ "));
    let files: String = files.iter().map(escaped).collect();
    _ = fs::remove_file(path);
    fs::write(path, format!("{rule}{files}\n{rest}# env-dep:{FINGERPRINT}={fingerprint}\n"))
        .with_context(|| format!("cannot write {}", path.display()))
}
