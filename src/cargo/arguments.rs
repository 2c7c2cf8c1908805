//! Splits the command line of `cargo tailor` into our flags and cargo's.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail};
use tailor_model::options::Options;

pub const USAGE: &str = "\
Builds unchanged crates into binaries that fit the CPU that runs them.

Usage: cargo tailor build|run|test|bench|install [CARGO'S FLAGS] [TAILOR'S FLAGS]

  -fclone=auto|marked|all   What to clone; auto in optimized builds
  -fclone-targets=LIST      Levels, CPUs, or features joined by +
  -fhotspot=f,g             Clone these functions
  -fvector-sums             Give floating-point sums in loops one fixed order, which vectorizes
  -fcorrect-libm            Round exp, ln, sin and their like correctly, and vectorize them
  -fprofile-use=FILE        Optimize by a profile that `tailor profile` kept";

/// Each subcommand, and cargo's short form of it.
const SUBCOMMANDS: [(&str, &str); 5] =
    [("build", "b"), ("run", "r"), ("test", "t"), ("bench", "bench"), ("install", "install")];

pub struct Arguments {
    pub subcommand: String,
    pub flags: Vec<String>,
    pub profile: Option<PathBuf>,
    /// The value of `--target-dir`, inside which we use a folder of our own.
    pub target_folder: Option<PathBuf>,
    pub for_cargo: Vec<OsString>,
}

impl Arguments {
    /// Gives `None` if the user asks for help or the version.
    pub fn parse(given: Vec<OsString>) -> Result<Option<Self>> {
        let mut given = given.into_iter().peekable();
        given.next_if(|first| first == "tailor");
        let mut parsed = Self {
            subcommand: String::new(),
            flags: Vec::new(),
            profile: None,
            target_folder: None,
            for_cargo: Vec::new(),
        };
        while let Some(argument) = given.next() {
            let text = argument.to_str().unwrap_or_default();
            if Options::default().accept(text).map_err(Error::msg)? {
                parsed.flags.push(text.to_owned());
            } else if let Some(profile) = text.strip_prefix("-fprofile-use=") {
                parsed.profile = Some(profile.into());
            } else if parsed.subcommand.is_empty() {
                match SUBCOMMANDS.iter().find(|(long, short)| [*long, *short].contains(&text)) {
                    Some((long, _)) => parsed.subcommand = (*long).to_owned(),
                    None if ["-h", "--help", "help", "-V", "--version"].contains(&text) => {
                        return Ok(None);
                    }
                    None => bail!("unknown subcommand '{}'\n\n{USAGE}", argument.display()),
                }
            } else if text == "--target-dir" {
                parsed.target_folder =
                    Some(given.next().context("--target-dir needs a folder")?.into());
            } else if let Some(folder) = text.strip_prefix("--target-dir=") {
                parsed.target_folder = Some(folder.into());
            } else {
                let verbatim = if text == "--" { usize::MAX } else { 0 };
                parsed.for_cargo.push(argument);
                parsed.for_cargo.extend(given.by_ref().take(verbatim));
            }
        }
        if parsed.subcommand.is_empty() {
            bail!("a subcommand is missing\n\n{USAGE}");
        }
        Ok(Some(parsed))
    }

    fn cargos_own(&self) -> impl Iterator<Item = &OsStr> {
        self.for_cargo.iter().map(OsString::as_os_str).take_while(|&argument| argument != "--")
    }

    pub fn has(&self, flags: &[&str]) -> bool {
        self.cargos_own().any(|argument| flags.iter().any(|&flag| argument == flag))
    }

    /// The value of one of cargo's options, given as `--name value` or `--name=value`.
    pub fn value(&self, name: &str) -> Option<&OsStr> {
        let joined = self
            .cargos_own()
            .find_map(|argument| argument.to_str()?.strip_prefix(name)?.strip_prefix('='));
        joined
            .map(OsStr::new)
            .or_else(|| self.cargos_own().skip_while(|&argument| argument != name).nth(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_flags_are_taken_out_up_to_the_programs_own() {
        let line = "tailor -fclone r --target=t --target-dir out -fhotspot=f --bin b -- -fclone=all --bin c";
        let parsed =
            Arguments::parse(line.split(' ').map(OsString::from).collect()).unwrap().unwrap();
        assert_eq!(
            (parsed.subcommand.as_str(), &parsed.flags[..]),
            ("run", &["-fclone".to_owned(), "-fhotspot=f".to_owned()][..])
        );
        assert_eq!(
            parsed.for_cargo.join(" ".as_ref()),
            "--target=t --bin b -- -fclone=all --bin c"
        );
        assert_eq!(
            [parsed.value("--target"), parsed.value("--bin")],
            ["t", "b"].map(|text| Some(text.as_ref()))
        );
        assert_eq!(parsed.target_folder, Some("out".into()));
    }
}
