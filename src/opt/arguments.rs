//! The command line of `tailor opt`. As in LLVM's tools, an option has one dash or two.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::io::IsTerminal;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use anyhow::{Context, Error, Result, bail, ensure};
use tailor_model::options::Options;

#[derive(Default)]
pub struct Arguments {
    /// `None` is standard input.
    pub input: Option<PathBuf>,
    /// `None` is standard output.
    pub output: Option<PathBuf>,
    pub passes: String,
    pub text: bool,
    pub help: bool,
    pub list: bool,
    /// Whether a module without a triple is to take the host's.
    pub needs_target: bool,
    pub options: Options,
    pub forwarded: Vec<OsString>,
}

fn file(name: &OsStr) -> Option<PathBuf> {
    (name != "-").then(|| name.into())
}

impl Arguments {
    pub fn parse(given: Vec<OsString>) -> Result<Self> {
        let mut parsed = Self::default();
        let (mut inputs, mut pipelines, mut has_triple) = (Vec::new(), Vec::new(), false);
        let mut given = given.into_iter();
        while let Some(argument) = given.next() {
            let bytes = argument.as_bytes();
            if bytes == b"--" {
                inputs.extend(given.by_ref());
                break;
            }
            let Some(option) = bytes
                .strip_prefix(b"--")
                .or(bytes.strip_prefix(b"-"))
                .filter(|rest| !rest.is_empty())
            else {
                inputs.push(argument);
                continue;
            };
            let mut halves = option.splitn(2, |&byte| byte == b'=').map(OsStr::from_bytes);
            let (name, joined) =
                (halves.next().unwrap_or_default().to_string_lossy(), halves.next());
            let mut value = || {
                joined
                    .map(OsString::from)
                    .or_else(|| given.next())
                    .with_context(|| format!("-{name} needs a value"))
            };
            let mut text = || value().map(|value| value.to_string_lossy().into_owned());
            match &*name {
                "h" | "help" => parsed.help = true,
                "list-passes" | "print-passes" => parsed.list = true,
                "S" => parsed.text = true,
                "O0" | "O1" | "O2" | "O3" | "Os" | "Oz" => {
                    pipelines.push(format!("default<{name}>"))
                }
                "p" | "passes" => pipelines.push(text()?),
                "julia-version" => parsed.accept(&format!("--julia-version={}", text()?))?,
                "mtriple" | "mcpu" | "mattr" => {
                    let value = text()?;
                    match &*name {
                        "mtriple" => has_triple = true,
                        "mcpu" => parsed.tell_passes("--tailor-cpu", &value)?,
                        _ => parsed.tell_passes("--tailor-features", &value)?,
                    }
                    parsed.forwarded.push(format!("-{name}={value}").into());
                }
                "o" => parsed.output = file(&value()?),
                _ => parsed.accept(&argument.to_string_lossy())?,
            }
        }
        if let [first, second, ..] = &inputs[..] {
            bail!("there is more than one input: {} and {}", first.display(), second.display());
        }
        ensure!(
            pipelines.len() <= 1,
            "give one -O level or one -passes=; to combine them, write -passes='default<O2>,...'"
        );
        parsed.input = inputs.first().and_then(|name| file(name));
        parsed.passes = pipelines.pop().unwrap_or_default();
        parsed.needs_target =
            !has_triple && (parsed.needs_target || parsed.passes.contains("tailor-fp-legalize"));
        parsed.forwarded.extend(parsed.text.then(|| "-S".into()));
        Ok(parsed)
    }

    pub fn is_silent(&self) -> bool {
        self.forwarded
            .iter()
            .any(|argument| argument == "-disable-output" || argument == "--disable-output")
    }

    pub fn check_output(&self) -> Result<()> {
        let identity = |path: &Option<PathBuf>| {
            let file = fs::metadata(path.as_ref()?).ok().filter(fs::Metadata::is_file)?;
            Some((file.dev(), file.ino()))
        };
        let overwrites =
            identity(&self.output).is_some_and(|output| Some(output) == identity(&self.input));
        ensure!(
            !overwrites,
            "the output would overwrite the input, {}",
            self.input.clone().unwrap_or_default().display()
        );
        let is_forced = self.forwarded.iter().any(|argument| argument == "-f");
        ensure!(
            self.text
                || is_forced
                || self.is_silent()
                || self.output.is_some()
                || !std::io::stdout().is_terminal(),
            "bitcode is not for a terminal: use -S or -o FILE"
        );
        Ok(())
    }

    /// Takes one of tailor's flags, or forwards one of opt's.
    fn accept(&mut self, argument: &str) -> Result<()> {
        if !self.options.accept(argument).map_err(Error::msg)? {
            self.forwarded.push(argument.into());
        }
        Ok(())
    }

    /// Opt only turns `-mcpu` and `-mattr` into attributes, but some passes must know that they were given.
    fn tell_passes(&mut self, flag: &str, value: &str) -> Result<()> {
        self.needs_target = true;
        self.options.accept(&format!("{flag}={value}")).map(drop).map_err(Error::msg)
    }
}
