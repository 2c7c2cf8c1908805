//! Splits the command line of `cargo tailor` into our flags and cargo's.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use tailor_model::options::Options;

pub const USAGE: &str = "\
Builds unchanged crates into binaries that fit the CPU that runs them.

Usage: cargo tailor SUBCOMMAND [CARGO'S FLAGS] [TAILOR'S FLAGS]

The subcommand is any of cargo's: build, run, test, bench, install, rustc, nextest and so on.

  -fclone=auto|marked|all   What to clone; auto in optimized builds
  -fclone-targets=LIST      Levels, CPUs, or features joined by +
  -fclone-reparse           Build the program for each level, so that cfg(target_feature) counts
  -fhotspot=f,g             Clone these functions
  -fvector-sums             Give floating-point sums in loops one fixed order, which vectorizes
  -fcorrect-libm            Round exp, ln, sin and their like correctly, and vectorize them
  -fprofile-use=FILE        Optimize by a profile that `tailor profile` kept
  -Rpass=tailor             Say what is cloned; -Rpass-missed=tailor says what is not";

/// Cargo's options that may stand before a subcommand and take a value.
const GLOBAL_OPTIONS: [&str; 5] = ["--config", "--color", "--explain", "-Z", "-C"];

#[derive(Clone, Default)]
pub struct Arguments {
    /// Cargo's options before the subcommand.
    pub before: Vec<OsString>,
    pub subcommand: String,
    pub after: Vec<OsString>,
    pub flags: Vec<String>,
    pub remarks: Vec<String>,
    pub profile: Option<PathBuf>,
    /// The value of `--target-dir`, inside which we use a folder of our own.
    pub target_folder: Option<PathBuf>,
}

impl Arguments {
    pub fn parse(given: impl IntoIterator<Item = OsString>) -> Result<Self> {
        let (mut given, mut parsed) = (given.into_iter(), Self::default());
        while let Some(argument) = given.next() {
            let text = argument.to_str().unwrap_or_default();
            let remarks = ["-Rpass=", "-Rpass-missed=", "-Rpass-analysis="];
            if Options::default().accept(text).map_err(Error::msg)? {
                parsed.flags.push(text.to_owned());
            } else if remarks.iter().any(|start| text.starts_with(start)) {
                parsed.remarks.push(text.to_owned());
            } else if let Some(profile) = text.strip_prefix("-fprofile-use=") {
                parsed.profile = Some(profile.into());
            } else if text == "--target-dir" {
                parsed.target_folder =
                    Some(given.next().context("--target-dir needs a folder")?.into());
            } else if let Some(folder) = text.strip_prefix("--target-dir=") {
                parsed.target_folder = Some(folder.into());
            } else if !parsed.subcommand.is_empty() {
                let verbatim = if text == "--" { usize::MAX } else { 0 };
                parsed.after.push(argument);
                parsed.after.extend(given.by_ref().take(verbatim));
            } else if text.starts_with('-') {
                let values = usize::from(GLOBAL_OPTIONS.contains(&text));
                parsed.before.push(argument);
                parsed.before.extend(given.by_ref().take(values));
            } else {
                parsed.subcommand = argument.display().to_string();
            }
        }
        Ok(parsed)
    }

    /// Our own flags, as they were written.
    pub fn ours(&self) -> Vec<String> {
        let profile = self.profile.iter().map(|path| format!("-fprofile-use={}", path.display()));
        self.flags.iter().chain(&self.remarks).cloned().chain(profile).collect()
    }

    /// The same with an alias's words in place of the subcommand.
    pub fn expand(&self, words: Vec<String>) -> Result<Self> {
        let words = words.into_iter().map(OsString::from);
        let mut expanded = Self::parse(self.before.iter().cloned().chain(words))?;
        expanded.after.extend(self.after.iter().cloned());
        expanded.flags.extend(self.flags.iter().cloned());
        expanded.remarks.extend(self.remarks.iter().cloned());
        expanded.profile = self.profile.clone().or(expanded.profile);
        expanded.target_folder = self.target_folder.clone().or(expanded.target_folder);
        Ok(expanded)
    }

    /// What follows the subcommand, up to `--` and from there on.
    pub fn split_after(&self) -> (&[OsString], &[OsString]) {
        let end = self.after.iter().position(|argument| argument == "--");
        self.after.split_at(end.unwrap_or(self.after.len()))
    }

    fn cargos_own(&self) -> impl Iterator<Item = &OsStr> {
        self.before.iter().chain(self.split_after().0).map(OsString::as_os_str)
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.cargos_own().any(|argument| flags.iter().any(|&flag| argument == flag))
    }

    /// Each value of an option of cargo's: `--name value`, `--name=value` or `-nvalue`. Short flags may stand before `-n`.
    pub fn values(&self, name: &str) -> Vec<&str> {
        let mut texts = self.cargos_own().map(|argument| argument.to_str().unwrap_or_default());
        let mut found = Vec::new();
        while let Some(text) = texts.next() {
            let rest = match name.strip_prefix("--") {
                Some(_) => {
                    text.strip_prefix(name).filter(|it| it.is_empty() || it.starts_with('='))
                }
                None => text.strip_prefix('-').and_then(|flags| {
                    flags.trim_start_matches(['q', 'r', 'v']).strip_prefix(&name[1..])
                }),
            };
            found.extend(rest.and_then(|rest| match rest {
                "" => texts.next(),
                _ => Some(rest.strip_prefix('=').unwrap_or(rest)),
            }));
        }
        found
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values(name).pop()
    }

    pub fn is_quiet(&self) -> bool {
        let is_short = |text: &str| {
            text.strip_prefix('-').is_some_and(|it| it.trim_start_matches('r').starts_with('q'))
        };
        self.cargos_own().filter_map(OsStr::to_str).any(|it| it == "--quiet" || is_short(it))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Arguments {
        Arguments::parse(line.split(' ').map(OsString::from)).unwrap()
    }

    #[test]
    fn our_flags_are_taken_out_up_to_the_programs_own() {
        let parsed = parse(
            "-fclone --color never r --target=t --target-dir out -Rpass=x --bin b -- -fclone=all --bin c",
        );
        assert_eq!(
            (parsed.subcommand.as_str(), parsed.ours().join(" ")),
            ("r", "-fclone -Rpass=x".into())
        );
        assert_eq!(parsed.after.join(" ".as_ref()), "--target=t --bin b -- -fclone=all --bin c");
        assert_eq!([parsed.values("--target"), parsed.values("--bin")], [["t"], ["b"]]);
        assert_eq!(parsed.target_folder, Some("out".into()));
    }

    #[test]
    fn a_short_option_has_every_spelling_of_cargos() {
        assert_eq!(parse("b -p a -pb -p=c -rp d --package e").values("-p"), ["a", "b", "c", "d"]);
    }

    #[test]
    fn the_command_line_follows_an_alias() {
        let words = ["run", "-fclone=all", "--"].map(String::from).into();
        let expanded = parse("-q x -fno-clone a").expand(words).unwrap();
        assert_eq!(expanded.flags, ["-fclone=all", "-fno-clone"]);
        assert_eq!(expanded.after, ["--", "a"]);
    }
}
