//! `tailor-fc`: flang with the pass plugin.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Error, Result};
use tailor_model::options::{self, Options};

use super::scan::scan;
use super::supervise::{self, Written};
use super::{Invocation, Name, PREDEFINED, join_profile, join_report, native, response};
use crate::{plugins, toolchain};

/// Meson passes these to any compiler of clang's family. Flang has no such warnings, and refuses their names.
const CLANGS_ERRORS: [&str; 4] = [
    "-Werror=implicit-function-declaration",
    "-Werror=unknown-warning-option",
    "-Werror=unused-command-line-argument",
    "-Werror=ignored-optimization-argument",
];

pub fn is_named(name: &Name) -> bool {
    name.as_str().ends_with("tailor-fc")
}

pub fn run(name: &Name) -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let asks_version = arguments.iter().any(|argument| argument == "--version");
    let mut invocation = Invocation::parse(&scan(&response::expand(name, arguments)?))?;
    if invocation.options.reparse.is_on() {
        eprintln!("{}: warning: -fclone-reparse has no effect on Fortran", name.as_str());
    }
    native::rewrite(&mut invocation)?;
    join_profile(&mut invocation)?;
    let job = join_report(&mut invocation)?;
    let written = Written { outputs: invocation.written(), ..Written::default() };

    let status = supervise::run(command(invocation)?, &written).context("cannot run flang")?;
    job.filter(|_| status.success()).map_or(Ok(()), |job| job.note_success())?;
    if asks_version {
        println!("tailor version {}", crate::VERSION);
    }
    Ok(crate::exit_code(status))
}

/// The flang command that does what these arguments ask.
pub fn plain_command(arguments: &[OsString]) -> Result<Command> {
    command(Invocation::parse(&scan(arguments))?)
}

fn command(mut invocation: Invocation) -> Result<Command> {
    // Names have no case, and an external procedure's symbol ends in an underscore.
    for name in invocation.options.hotspots.clone().iter().map(|name| name.to_lowercase()) {
        invocation.options.accept(&format!("-fhotspot={name},{name}_")).map_err(Error::msg)?;
    }
    let mut plugin = OsString::from("-fpass-plugin=");
    plugin.push(plugins::PASSES.path()?);
    let mut line = vec![plugin, PREDEFINED.into()];
    // Flang fuses multiply-adds unasked, and only some levels could.
    let opts_out = |flag: &str| {
        flag.starts_with("-ffp-contract=") || ["-ffast-math", "-Ofast"].contains(&flag)
    };
    let last_math = invocation.flags().filter(|it| opts_out(it) || *it == "-fno-fast-math").last();
    if !last_math.is_some_and(opts_out) {
        line.push("-ffp-contract=off".into());
    }
    // A request for remarks, though it matches none, gives our diagnostics their lines.
    let Options { hotspots, fp, .. } = &invocation.options;
    if !hotspots.is_empty() || fp.flags_on().next().is_some() {
        line.push("-Rpass-analysis=^$".into());
    }
    line.extend(invocation.added.iter().cloned());
    line.extend(invocation.words());
    line.retain(|word| CLANGS_ERRORS.iter().all(|flag| word != flag));

    let mut flang = Command::new(toolchain::FLANG.find()?);
    flang.args(response::fit(line)?.into_iter().filter(|it| it != "--rsp-quoting=posix"));
    flang.env(options::VARIABLE, invocation.options.encode());
    Ok(flang)
}
