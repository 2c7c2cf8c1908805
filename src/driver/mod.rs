//! `tailor-cc` and `tailor-c++`: clang, with tailor's flags taken out and its plugin put in.

mod arguments;
mod caches;
mod fp;
mod packs;
mod reparsed;
mod response;
mod scan;
mod supervise;

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, bail};
use arguments::Invocation;
use scan::scan;
use supervise::Written;
use tailor_model::options;

use crate::profile::Stage;
use crate::{plugins, toolchain};

#[derive(Clone, Copy)]
pub enum Language {
    C,
    Cxx,
}

/// A macro's name is copied into the predefined text as it stands, so this adds a line there.
/// It attaches the plugin under `-E` too, with no header to show up in dependency files.
const ATTACH: &str = "-UTAILOR_ATTACH\n#pragma tailor_attach";

pub fn run(language: Language) -> Result<ExitCode> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let asks_version = scan(&arguments).iter().any(|argument| argument.flag() == Some("--version"));
    let (clang, written) = prepare(language, arguments)?;
    let cannot_run = format!("cannot run {}", clang.get_program().display());
    let status = supervise::run(clang, &written).context(cannot_run)?;
    if asks_version {
        // Build systems read the compiler's identity from the first line, so ours comes last.
        writeln!(std::io::stdout(), "tailor version {}", crate::VERSION)?;
    }
    Ok(crate::exit_code(status))
}

/// The clang command that does what these arguments ask.
pub fn command(language: Language, arguments: Vec<OsString>) -> Result<Command> {
    Ok(prepare(language, arguments)?.0)
}

/// That command, and the files that it writes.
fn prepare(language: Language, arguments: Vec<OsString>) -> Result<(Command, Written)> {
    let tool = match language {
        Language::C => toolchain::CLANG,
        Language::Cxx => toolchain::CLANG_CXX,
    };
    let mut clang = Command::new(tool.find()?);
    if arguments.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"-cc1")) {
        clang.args(arguments);
        return Ok((clang, Written::default()));
    }

    let given = scan(&response::expand(arguments)?);
    let mut invocation = Invocation::parse(&given)?;
    let splits_compile = |flag: &&str| {
        ["-save-temps", "--save-temps", "-fembed-bitcode"]
            .iter()
            .any(|start| flag.starts_with(start))
    };
    if invocation.options.reparse
        && let Some(flag) = invocation.flags().find(splits_compile)
    {
        bail!(
            "-fclone-reparse cannot be combined with {flag}, which runs the front end on its own"
        );
    }
    fp::rewrite(&mut invocation)?;
    packs::rewrite(&mut invocation)?;
    caches::rewrite(&mut invocation, || reparsed::sources(language, &given))?;
    if let Some(stage) = Stage::current() {
        stage.note_outputs(invocation.outputs()).context("cannot write to the profile's folder")?;
        invocation.added.push(stage.clang_flag());
    }

    let written = Written { outputs: invocation.written(), rules: invocation.dependency_files() };
    let plugin = plugins::FRONT_END.path()?.into_os_string();
    let mut pass_plugin = OsString::from("-fpass-plugin=");
    pass_plugin.push(&plugin);
    let ours = ["-load".into(), plugin, pass_plugin, "-D__TAILOR__=1".into(), ATTACH.into()];
    // A command that only links or assembles must not warn of what we add.
    clang.arg("--start-no-unused-arguments");
    clang.args(ours.into_iter().flat_map(|argument| ["-Xclang".into(), argument]));
    clang.args(&invocation.added).arg("--end-no-unused-arguments");
    clang.args(response::fit(invocation.words())?);
    clang.env(options::VARIABLE, invocation.options.encode());
    Ok((clang, written))
}
