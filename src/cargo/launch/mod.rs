//! Reads the command line, and hands it to cargo or to one of cargo's external subcommands.

mod arguments;
mod c_compilers;
mod config;
mod levels;
mod nesting;
mod plan;
mod project;

use std::env;
use std::ffi::OsString;
use std::io::BufReader;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail};
use arguments::{Arguments, USAGE};
use cargo_metadata::Message;
use config::Config;
use plan::Plan;

use super::hotspots;
use crate::locate;

/// Cargo's own subcommands that generate code, and those that only use the target folder.
const BUILDS: [&str; 6] = ["build", "run", "test", "bench", "install", "rustc"];
const CHECKS: [&str; 5] = ["check", "doc", "rustdoc", "fix", "clean"];
/// Those of the rest whose name an external subcommand has had too.
const ADOPTED: [&str; 7] = ["add", "remove", "rm", "tree", "vendor", "info", "config"];
const SHORT_FORMS: [(&str, &str); 5] =
    [("b", "build"), ("c", "check"), ("d", "doc"), ("r", "run"), ("t", "test")];

pub fn run(mut given: Vec<OsString>) -> Result<ExitCode> {
    let is_subcommand = given.first().is_some_and(|first| first == "tailor");
    given.drain(..usize::from(is_subcommand));
    // A tool such as maturin runs us in cargo's place, if `CARGO` says so.
    let named = env::var_os("CARGO").map(PathBuf::from);
    let is_cargo = named.as_deref().is_some_and(is_this_program);
    let cargo = named.filter(|_| !is_cargo).or_else(nesting::real_cargo).unwrap_or("cargo".into());

    if given.first().is_some_and(|first| first.as_encoded_bytes().starts_with(b"+")) {
        // Only rustup's own cargo takes a toolchain's name.
        return exec(Command::new("cargo").arg(given.remove(0)).arg("tailor").args(given));
    }
    let arguments = Arguments::parse(given.clone())?;
    if ["", "help"].contains(&arguments.subcommand.as_str()) && (is_subcommand || !is_cargo) {
        if arguments.subcommand.is_empty() && !arguments.has(&["-h", "--help", "-V", "--version"]) {
            bail!("a subcommand is missing\n\n{USAGE}");
        }
        println!("cargo-tailor {}\n{USAGE}", crate::VERSION);
        return Ok(ExitCode::SUCCESS);
    }
    let arguments = without_aliases(arguments)?;
    let (name, tool) = (arguments.subcommand.as_str(), external(&arguments.subcommand));
    if tool.is_none() && !is_cargos(name) {
        let mut plain = Command::new(&cargo);
        plain
            .env("CARGO", &cargo)
            .args(&arguments.before)
            .args(Some(name).filter(|it| !it.is_empty()));
        plain.args(
            arguments.target_folder.iter().flat_map(|it| ["--target-dir".as_ref(), it.as_os_str()]),
        );
        return exec(plain.args(&arguments.after));
    }
    if let Some(mut afresh) = nesting::afresh(given, &arguments)? {
        return exec(&mut afresh);
    }

    let mut plan = Plan::new(&arguments, cargo)?;
    if let Some(tool) = tool {
        return conclude(plan.tool(&tool)?.args(&arguments.after), &plan);
    }
    levels::build_all(&mut plan)?;
    let mut cargo = plan.cargo(&plan.session, &plan.folders)?;
    let is_formatted = arguments.value("--message-format").is_some();
    if name != "build" || is_formatted || plan.is_quiet() || plan.is_idle() {
        return conclude(cargo.args(&arguments.after), &plan);
    }
    build(cargo.arg("--message-format=json-render-diagnostics").args(&arguments.after), &plan)
}

fn is_cargos(subcommand: &str) -> bool {
    BUILDS.contains(&subcommand) || CHECKS.contains(&subcommand)
}

fn is_this_program(name: &Path) -> bool {
    locate(name).and_then(|path| path.canonicalize().ok()) == env::current_exe().ok()
}

/// Cargo's own subcommands outrank aliases, and those outrank their short forms.
fn without_aliases(mut arguments: Arguments) -> Result<Arguments> {
    let (config, mut seen) = (Config::load(&arguments)?, Vec::new());
    while !is_cargos(&arguments.subcommand) && !seen.contains(&arguments.subcommand) {
        let name = arguments.subcommand.clone();
        let short = || SHORT_FORMS.iter().find(|(short, _)| *short == name);
        let words = config.alias(&name).or_else(|| Some(vec![short()?.1.to_owned()]));
        let Some(words) = words else { break };
        // An alias may itself call `cargo tailor`.
        arguments =
            arguments.expand(words.into_iter().skip_while(|it| it == "tailor").collect())?;
        seen.push(name);
    }
    Ok(arguments)
}

/// The program for an external subcommand, where cargo would look for it.
fn external(subcommand: &str) -> Option<PathBuf> {
    if is_cargos(subcommand) || ADOPTED.contains(&subcommand) || subcommand == "tailor" {
        return None;
    }
    let name = format!("cargo-{subcommand}");
    locate(name.as_ref()).or_else(|| locate(&config::home()?.join("bin").join(&name)))
}

fn exec(command: &mut Command) -> Result<ExitCode> {
    Err(command.exec()).with_context(|| format!("cannot run {}", command.get_program().display()))
}

/// Becomes the command, unless something is left to do when it ends.
fn conclude(command: &mut Command, plan: &Plan) -> Result<ExitCode> {
    if plan.session.options()?.hotspots.is_empty() && !plan.folders.are_temporary() {
        return exec(command);
    }
    let status = command.status().context("cannot run cargo")?;
    if status.success() && plan.generates_code() {
        hotspots::report_unmatched(&plan.session)?;
    }
    Ok(crate::exit_code(status))
}

/// Runs a build, and says where its programs and libraries for C are.
fn build(cargo: &mut Command, plan: &Plan) -> Result<ExitCode> {
    let mut child = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut products = Vec::new();
    for message in
        child.stdout.take().map(BufReader::new).into_iter().flat_map(Message::parse_stream)
    {
        match message? {
            Message::TextLine(line) => println!("{line}"),
            Message::CompilerArtifact(built) => products.extend(levels::products(built)),
            _ => {}
        }
    }
    let status = child.wait()?;
    if status.success() {
        hotspots::report_unmatched(&plan.session)?;
        let verb = if plan.is_tailored() { "Tailored" } else { "Built" };
        products.iter().for_each(|path| eprintln!("{verb:>12} {}", path.display()));
    }
    Ok(crate::exit_code(status))
}
