//! `tailor-cc` and `tailor-c++`: clang, with tailor's flags taken out and its plugin put in.

mod arguments;
mod caches;
pub mod companions;
pub mod fortran;
mod fp;
mod name;
mod native;
mod packs;
mod recorded;
mod refused;
mod reparsed;
pub(crate) mod response;
mod scan;
pub mod stock;
mod supervise;
pub mod watchdog;

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, ExitCode};

use anyhow::{Context, Error, Result, bail};
use arguments::Invocation;
pub use name::Name;
use scan::scan;
use supervise::Written;
use tailor_model::{journal, options};

use crate::journal::Job;
use crate::plugins;
use crate::profile::Stage;

#[derive(Clone, Copy)]
pub enum Language {
    C,
    Cxx,
}

/// A macro's name is copied into the predefined text as it stands, so this adds a line there.
/// It attaches the plugin under `-E` too, with no header to show up in dependency files.
const ATTACH: &str = "-UTAILOR_ATTACH\n#pragma tailor_attach";

const PREDEFINED: &str = "-D__TAILOR__=1";

const HELP: &str = include_str!("help.txt");

pub fn run(name: &Name) -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let given = scan(&arguments);
    let asks = |flag| given.iter().any(|argument| argument.flag() == Some(flag));
    let (clang, written, job) = prepare(name, arguments)?;
    let cannot_run = format!("cannot run {}", clang.get_program().display());
    let status = supervise::run(clang, &written).context(cannot_run)?;
    job.filter(|_| status.success()).map_or(Ok(()), |job| job.note_success())?;
    if ["--help", "-help", "--help-hidden"].into_iter().any(asks) {
        write!(std::io::stdout(), "{HELP}")?;
    } else if asks("--version") {
        // Build systems read the compiler's identity from the first line, so ours comes last.
        writeln!(std::io::stdout(), "tailor version {}", crate::VERSION)?;
    }
    Ok(crate::exit_code(status))
}

/// The clang command that does what these arguments ask.
pub fn command(name: impl Into<Name>, arguments: Vec<OsString>) -> Result<Command> {
    Ok(prepare(&name.into(), arguments)?.0)
}

/// That command, the files that it writes, and what to tell `tailor report` of it.
fn prepare(name: &Name, arguments: Vec<OsString>) -> Result<(Command, Written, Option<Job>)> {
    if arguments.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1")) {
        let mut clang = name.clang()?;
        clang.args(arguments);
        return Ok((clang, Written::default(), None));
    }

    let given = scan(&response::expand(name, arguments)?);
    let mut invocation = Invocation::parse(&given)?;
    native::rewrite(&mut invocation)?;
    let splits_compile = |flag: &&str| {
        ["-save-temps", "--save-temps", "-fembed-bitcode", "-no-integrated-cpp", "-traditional-cpp"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    if invocation.options.reparse.is_on()
        && let Some(flag) = invocation.flags().find(splits_compile)
    {
        bail!(
            "-fclone-reparse cannot be combined with {flag}, which runs the front end on its own"
        );
    }
    // With this flag, clang would look for its headers beside the name that it is called by.
    let needs_own_name = invocation.has("-no-canonical-prefixes");
    let new_clang = || if needs_own_name { name.clang_with_flags() } else { name.clang() };
    let mut clang = new_clang()?;
    refused::rewrite(&mut invocation, new_clang)?;
    recorded::rewrite(&mut invocation, name, &given);
    // Clang's front end cannot tell this flag from a missing library, which tailor does without.
    if invocation.flags().any(|flag| flag == "-mno-fmv") {
        invocation
            .added
            .extend(["-Xclang", "-plugin-arg-tailor", "-Xclang", "no-fmv"].map(Into::into));
    }
    fp::rewrite(&mut invocation)?;
    packs::rewrite(&mut invocation)?;
    caches::rewrite(&mut invocation, || reparsed::sources(name, &given))?;
    join_profile(&mut invocation)?;

    let job = join_report(&mut invocation)?;
    let written = Written {
        outputs: invocation.written(),
        rules: invocation.dependency_files(),
        by_several_jobs: invocation.has_several_jobs(),
    };
    let plugin = plugins::FRONT_END.path()?.into_os_string();
    let mut pass_plugin = OsString::from("-fpass-plugin=");
    pass_plugin.push(&plugin);
    let ours = ["-load".into(), plugin, pass_plugin, PREDEFINED.into(), ATTACH.into()];
    // A command that only links or assembles must not warn of what we add.
    let mut line = vec!["--start-no-unused-arguments".into()];
    line.extend(ours.into_iter().flat_map(|argument| ["-Xclang".into(), argument]));
    line.extend(invocation.added.iter().cloned().chain(["--end-no-unused-arguments".into()]));
    line.extend(invocation.words());
    clang.args(response::fit(line)?);
    clang.env(options::VARIABLE, invocation.options.encode());
    Ok((clang, written, job))
}

fn join_profile(invocation: &mut Invocation) -> Result<()> {
    if let Some(stage) = Stage::current() {
        stage.note_outputs(invocation.outputs()).context("cannot write to the profile's folder")?;
        invocation.added.push(stage.clang_flag());
    }
    Ok(())
}

fn join_report(invocation: &mut Invocation) -> Result<Option<Job>> {
    let outputs = invocation.written();
    let Some(journal) =
        crate::journal::current().filter(|_| !outputs.is_empty() && !invocation.has("-E"))
    else {
        return Ok(None);
    };
    invocation.options.accept(&format!("{}={journal}", journal::FLAG)).map_err(Error::msg)?;
    // A request for remarks, though it matches none, has clang track source lines.
    invocation.added.push("-Rpass-analysis=^$".into());
    let sources = invocation.sources().into_iter().map(Into::into).collect();
    let last = |start| invocation.flags().filter(|flag| flag.starts_with(start)).last();
    let native =
        ["-march=", "-mcpu="].into_iter().filter_map(last).find(|flag| native::is_native(flag));
    Ok(Some(Job {
        journal,
        sources,
        native: native.map(str::to_owned),
        outputs,
        links: invocation.links(),
    }))
}
