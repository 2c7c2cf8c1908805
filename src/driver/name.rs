//! The name that the driver is called by. As clang's does, it can give a target and a mode.

use std::ffi::{OsStr, OsString};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Language;
use crate::toolchain;

/// The endings that clang knows, with their values of `--driver-mode`.
const MODES: [(&str, &str); 5] =
    [("clang", "gcc"), ("cc", "gcc"), ("cpp", "cpp"), ("cl", "cl"), ("++", "g++")];

#[derive(Clone)]
pub struct Name(String);

impl From<Language> for Name {
    fn from(language: Language) -> Self {
        Self(String::from(match language {
            Language::C => "tailor-cc",
            Language::Cxx => "tailor-c++",
        }))
    }
}

impl Name {
    pub fn of(program: &OsStr) -> Self {
        let name = Path::new(program).file_name();
        name.map_or(Language::C.into(), |name| Self(name.to_string_lossy().into_owned()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Without our own word, which clang would take for a part of the triple.
    fn for_clang(&self) -> String {
        self.0.replacen("tailor-", "", 1)
    }

    /// Whether it says more than the names `clang` and `clang++` do.
    fn is_telling(&self) -> bool {
        !["cc", "c++"].contains(&self.for_clang().as_str())
    }

    /// Clang looks past a version, as in `c++3.5`, and then past one more word, as in `c++-22`.
    pub fn mode(&self) -> &'static str {
        let name = self.for_clang();
        let bare = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let shorter = bare.rsplit_once('-').map_or(bare, |(start, _)| start);
        let mode = |name: &str| MODES.iter().find(|(ending, _)| name.ends_with(ending));
        mode(bare).or_else(|| mode(shorter)).map_or("gcc", |&(_, mode)| mode)
    }

    /// Clang, called by this name, so that it picks the target and configuration files itself.
    pub fn clang(&self) -> Result<Command> {
        let mut clang = self.plain_clang()?;
        if self.is_telling() {
            clang.arg0(self.for_clang());
        }
        Ok(clang)
    }

    /// Clang under its own name, with flags for what this one says.
    pub fn clang_with_flags(&self) -> Result<Command> {
        let mut clang = self.plain_clang()?;
        if self.is_telling() {
            let answer = self.clang()?.arg("-dumpmachine").output().context("cannot run clang")?;
            let triple = String::from_utf8_lossy(&answer.stdout);
            clang.arg(format!("--driver-mode={}", self.mode()));
            clang.args(triple.lines().next().map(|it| OsString::from(format!("--target={it}"))));
        }
        Ok(clang)
    }

    fn plain_clang(&self) -> Result<Command> {
        let tool = if self.mode() == "g++" { toolchain::CLANG_CXX } else { toolchain::CLANG };
        Ok(Command::new(tool.find()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ending_gives_the_mode() {
        for (name, mode) in [
            ("bin/tailor-c++", "g++"),
            ("aarch64-linux-gnu-g++-22", "g++"),
            ("c++3.5", "g++"),
            ("tailor-cpp", "cpp"),
            ("cpp-cc", "gcc"),
            ("compiler", "gcc"),
        ] {
            assert_eq!(Name::of(name.as_ref()).mode(), mode, "{name}");
        }
    }
}
