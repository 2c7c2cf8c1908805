//! The command line of one run of rustc or rustdoc.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

/// Longer lines go to rustc in a file, as cargo's do.
const MAX_LINE: usize = 100 << 10;

/// The arguments, with each codegen option as one of the form `-Cname=value`.
pub struct Unit(Vec<String>);

impl Unit {
    /// Gives `None` for a line that is not text, which rustc will refuse.
    pub fn new(given: &[OsString]) -> Option<Self> {
        let mut expanded = Vec::new();
        for argument in given {
            let argument = argument.to_str()?;
            match argument.strip_prefix('@').and_then(|path| fs::read_to_string(path).ok()) {
                Some(file) => expanded.extend(file.lines().map(str::to_owned)),
                None => expanded.push(argument.to_owned()),
            }
        }
        let (mut given, mut arguments) = (expanded.into_iter(), Vec::new());
        while let Some(argument) = given.next() {
            let option = match argument.as_str() {
                "-C" | "--codegen" => given.next(),
                "-O" => Some("opt-level=3".to_owned()),
                text => text.strip_prefix("-C").or(text.strip_prefix("--codegen=")).map(Into::into),
            };
            arguments.push(option.map_or(argument, |option| {
                let (name, value) = option.split_at(option.find('=').unwrap_or(option.len()));
                format!("-C{}{value}", name.replace('_', "-"))
            }));
        }
        Some(Self(arguments))
    }

    /// Every value of an option. A codegen option without one has the value `yes`.
    pub fn values<'a>(&'a self, name: &'a str) -> impl DoubleEndedIterator<Item = &'a str> {
        self.0.iter().enumerate().filter_map(move |(index, text)| {
            match text.strip_prefix(name)? {
                "" if name.starts_with("-C") => Some("yes"),
                "" => self.0.get(index + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            }
        })
    }

    pub fn value<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        self.values(name).next_back()
    }

    /// The items of an option that takes lists and may repeat.
    pub fn items<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.values(name).flat_map(|list| list.split(','))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.value(name).is_some_and(|value| !["n", "no", "off", "false"].contains(&value))
    }

    pub fn has(&self, flag: &str) -> bool {
        self.0.iter().any(|argument| argument == flag)
    }

    pub fn remove_codegen_option(&mut self, name: &str) {
        self.0.retain(|argument| argument.split('=').next() != Some(name));
    }

    pub fn extend(&mut self, arguments: impl IntoIterator<Item = impl Into<String>>) {
        self.0.extend(arguments.into_iter().map(Into::into));
    }

    pub fn opt_level(&self) -> &str {
        self.value("-Copt-level").unwrap_or("0")
    }

    pub fn is_optimized(&self) -> bool {
        self.opt_level() != "0"
    }

    pub fn makes(&self, crate_type: &str) -> bool {
        self.items("--crate-type").any(|made| made == crate_type)
    }

    pub fn emits(&self, kind: &str) -> bool {
        self.items("--emit").any(|emitted| emitted.split('=').next() == Some(kind))
    }

    pub fn name(&self) -> &str {
        self.value("--crate-name").unwrap_or_default()
    }

    /// Whether it is a build script or a proc macro, which run inside the build.
    pub fn is_tool(&self) -> bool {
        self.makes("proc-macro") || self.name().starts_with("build_script_")
    }

    /// The crate's root, which cargo gives before all that has a value of its own.
    pub fn source(&self) -> Option<&str> {
        self.0.iter().skip(2).map(String::as_str).find(|argument| !argument.starts_with('-'))
    }

    /// What the names of its files share, and no other crate's.
    pub fn stem(&self) -> String {
        [self.name(), self.value("-Cextra-filename").unwrap_or_default()].concat()
    }

    pub fn output(&self, prefix: &str, extension: &str) -> PathBuf {
        let file = format!("{prefix}{}.{extension}", self.stem());
        PathBuf::from(self.value("--out-dir").unwrap_or_default()).join(file)
    }

    /// The arguments, or a file at this path that holds them.
    pub fn line(&self, path: PathBuf) -> Result<Vec<String>> {
        let is_short = self.0.iter().map(String::len).sum::<usize>() <= MAX_LINE;
        if is_short || self.0.iter().any(|argument| argument.contains('\n')) {
            return Ok(self.0.clone());
        }
        fs::write(&path, self.0.join("\n")).context("cannot write rustc's arguments")?;
        Ok(vec![format!("@{}", path.display())])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unit(line: &str) -> Unit {
        Unit::new(&line.split(' ').map(OsString::from).collect::<Vec<_>>()).unwrap()
    }

    #[test]
    fn every_spelling_of_a_codegen_option_counts_and_the_last_wins() {
        for line in ["-O", "-C opt-level=3", "-Copt_level=3", "--codegen opt-level=3"] {
            assert_eq!(unit(&format!("-Copt-level=1 {line}")).opt_level(), "3", "{line}");
        }
        assert!(unit("-Clto a.rs").is_on("-Clto") && !unit("-Clto -C lto=off").is_on("-Clto"));
    }

    #[test]
    fn an_option_is_not_taken_for_a_longer_one() {
        let mut unit = unit("-Clinker-plugin-lto -C linker=gcc --target-x y --emit=a,link=b");
        assert_eq!([unit.value("-Clinker"), unit.value("--target")], [Some("gcc"), None]);
        unit.remove_codegen_option("-Clinker");
        assert!(unit.is_on("-Clinker-plugin-lto") && unit.emits("link"));
    }
}
