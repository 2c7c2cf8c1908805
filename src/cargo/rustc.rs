//! The wrapper around rustc: it makes the program's crates bitcode, and links them with lld
//! and the pass plugin. Build scripts, proc macros and their dependencies pass through untouched.

use std::env;
use std::ffi::OsString;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Error, Result};
use tailor_model::fp::elementary::Elementary;
use tailor_model::fp::{self, Format};
use tailor_model::options::{self, Options};

use super::archive;
use crate::profile::Stage;
use crate::{plugins, toolchain};

/// Set while cargo runs under us. It holds the user's own wrapper, if there is one.
pub const WRAPPING: &str = "TAILOR_RUSTC_WRAPPER";

/// Each crate is made to depend on this variable, so cargo rebuilds it when tailor or its flags change.
pub const FINGERPRINT: &str = "TAILOR_FINGERPRINT";

/// One run of rustc, with each `-C name=value` as one argument.
struct Unit(Vec<OsString>);

impl Unit {
    fn new(given: impl IntoIterator<Item = OsString>) -> Self {
        let (mut given, mut arguments) = (given.into_iter(), Vec::new());
        while let Some(mut argument) = given.next() {
            if argument == "-C" {
                argument.push(given.next().unwrap_or_default());
            }
            arguments.push(argument);
        }
        Self(arguments)
    }

    /// The last value of an option that is written `--name value`, or `--name=value` or `-Cname=value`.
    fn value(&self, name: &str) -> Option<&str> {
        let mut texts = self.0.iter().map(|argument| argument.to_str().unwrap_or_default());
        let mut found = None;
        while let Some(text) = texts.next() {
            let value = if text == name {
                texts.next()
            } else {
                text.strip_prefix(name).and_then(|rest| rest.strip_prefix('='))
            };
            found = value.or(found);
        }
        found
    }

    /// Leaves optimizing to the linker. Rustc's own LTO would vectorize for the baseline first.
    fn defer_to_linker(&mut self) {
        let is_lto = |text: &str| {
            text == "-Clto" || text.starts_with("-Clto=") || text.starts_with("-Clinker-plugin-lto")
        };
        self.0.retain(|argument| !argument.to_str().is_some_and(is_lto));
        // Unoptimized code stays an ordinary object, so that it can be debugged.
        if self.is_optimized() {
            self.0.push("-Clinker-plugin-lto".into());
        }
    }

    fn is_optimized(&self) -> bool {
        self.value("-Copt-level").is_some_and(|level| level != "0")
    }

    /// Keeps rustc's LLVM from folding or rewriting the calls that `-fcorrect-libm` is to round.
    fn hold_libm_calls(&mut self) {
        let symbols = Elementary::ALL.iter().flat_map(|function| {
            let intrinsic = |bits| format!("llvm.{}.f{bits}", function.name);
            [
                function.symbol(Format::Float),
                function.symbol(Format::Double),
                intrinsic(32),
                intrinsic(64),
            ]
        });
        let held: Vec<_> =
            symbols.map(|name| format!("-force-attribute={name}:nobuiltin")).collect();
        self.0.push(format!("-Cllvm-args={}", held.join(" ")).into());
    }

    /// The passes never see such a crate.
    fn warn_of_unoptimized(&self, options: &fp::Options) {
        let flags =
            [(options.vector_sums, "-fvector-sums"), (options.correct_libm, "-fcorrect-libm")];
        let is_users = env::var_os("CARGO_PRIMARY_PACKAGE").is_some() && !self.is_optimized();
        for (_, flag) in flags.into_iter().filter(|&(is_on, _)| is_on && is_users) {
            let name = self.value("--crate-name").unwrap_or_default();
            eprintln!(
                "warning: {flag} does not reach '{name}' at opt-level 0, so results differ from a release build's"
            );
        }
    }

    /// Lets a link reuse what earlier ones compiled. The linker's keys leave out tailor and its flags,
    /// so each fingerprint has a folder of its own.
    fn cache_links(&mut self, fingerprint: &str) {
        let folder = self.value("--out-dir").unwrap_or_default();
        let cache = format!("-Clink-arg=--thinlto-cache-dir={folder}/tailor-lto-{fingerprint}");
        self.0.extend(["-Clink-arg=-Xlinker".into(), cache.into()]);
    }

    /// A file that rustc has written for this crate.
    fn output(&self, prefix: &str, extension: &str) -> Option<PathBuf> {
        let (name, extra) =
            (self.value("--crate-name")?, self.value("-Cextra-filename").unwrap_or_default());
        let file = format!("{prefix}{name}{extra}.{extension}");
        Some(PathBuf::from(self.value("--out-dir")?).join(file)).filter(|path| path.exists())
    }
}

/// `given` is rustc's path and its arguments.
pub fn run(given: Vec<OsString>) -> Result<ExitCode> {
    let mut line =
        env::var_os(WRAPPING).filter(|wrapper| !wrapper.is_empty()).into_iter().chain(given);
    let program = line.next().context("no compiler was given")?;
    let cannot_run = format!("cannot run {}", program.display());
    let (mut rustc, line) = (Command::new(program), line.collect::<Vec<_>>());
    let mut unit = Unit::new(line.iter().cloned());
    let Some(target) =
        unit.value("--target").filter(|_| unit.value("--out-dir").is_some()).map(str::to_owned)
    else {
        return Err(rustc.args(line).exec()).context(cannot_run);
    };

    let fingerprint = env::var(FINGERPRINT).unwrap_or_default();
    unit.defer_to_linker();
    unit.cache_links(&fingerprint);
    let options =
        Options::decode(&env::var(options::VARIABLE).unwrap_or_default()).map_err(Error::msg)?;
    unit.warn_of_unoptimized(&options.fp);
    if options.fp.correct_libm {
        unit.hold_libm_calls();
    }
    rustc
        .args(&unit.0)
        .args(link_flags(&target)?)
        .args(Stage::current().map(|stage| stage.rustc_flag()));
    let status = rustc.status().context(cannot_run)?;
    if !status.success() {
        return Ok(crate::exit_code(status));
    }
    if let Some(path) = unit.output("lib", "a") {
        archive::finish(&path, unit.value("-Copt-level").unwrap_or_default())?;
    }
    if let Some(path) = unit.output("", "d") {
        let line = format!("# env-dep:{FINGERPRINT}={fingerprint}\n");
        let appended = std::fs::OpenOptions::new()
            .append(true)
            .open(&path)
            .and_then(|mut file| file.write_all(line.as_bytes()));
        appended.with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The flags that make rustc or rustdoc link with the plugin.
pub fn link_flags(target: &str) -> Result<Vec<String>> {
    Ok(vec![
        format!("-Clinker={}", toolchain::CLANG.find()?.display()),
        format!("-Clink-arg=--target={}", target.replace("riscv64gc", "riscv64")),
        "-Clink-arg=-fuse-ld=lld".to_owned(),
        format!("-Clink-arg=--ld-path={}", toolchain::LLD.find()?.display()),
        "-Clink-arg=-Xlinker".to_owned(),
        format!("-Clink-arg=--load-pass-plugin={}", plugins::PASSES.path()?.display()),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deferred(line: &str) -> OsString {
        let mut unit = Unit::new(line.split(' ').map(OsString::from));
        unit.defer_to_linker();
        unit.0.join(" ".as_ref())
    }

    #[test]
    fn only_optimized_crates_become_bitcode_and_none_keeps_its_own_lto() {
        assert_eq!(deferred("-C opt-level=3 -C lto=fat"), "-Copt-level=3 -Clinker-plugin-lto");
        assert_eq!(deferred("-C opt-level=3 -Clto -Copt-level=0"), "-Copt-level=3 -Copt-level=0");
        assert_eq!(deferred("a.rs -C linker-plugin-lto"), "a.rs");
    }
}
