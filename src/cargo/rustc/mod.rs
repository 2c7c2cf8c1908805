//! The wrapper around rustc and rustdoc. It has each optimized crate stop at bitcode, and finishes
//! that. Build scripts, proc macros and other cargos' crates pass through untouched.

mod backend;
mod dependencies;
pub mod linker;
mod unit;
mod warnings;

use std::collections::HashSet;
use std::ffi::OsString;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use backend::{Backend, Purpose};
use linker::Job;
use tailor_model::arch::Architecture;
use tailor_model::fp::Format;
use tailor_model::fp::elementary::Elementary;
use unit::Unit;

use super::copies::{Product, Role};
use super::hotspots;
use super::inputs::Input;
use super::messages::Message;
use super::session::{self, Session};
use crate::profile::Stage;

/// Cargo sets this only for build scripts, so it marks what they start.
pub const IN_BUILD_SCRIPT: &str = "CARGO_CFG_TARGET_ARCH";

/// `given` is the compiler's path, perhaps behind a workspace's wrapper, and its arguments.
pub fn compile(mut given: Vec<OsString>) -> Result<ExitCode> {
    let session = Session::current()?;
    let is_flag = |argument: &OsString| matches!(argument.as_encoded_bytes(), [b'-' | b'@', ..]);
    let arguments = given.split_off(given.iter().position(is_flag).unwrap_or(given.len()));
    let mut programs = session.wrapper.iter().map(OsString::from).chain(given);
    let mut rustc = Command::new(programs.next().context("no compiler was given")?);
    rustc.args(programs);

    let Some(mut unit) = Unit::new(&arguments).filter(|_| env::var_os(IN_BUILD_SCRIPT).is_none())
    else {
        return exec(rustc.args(arguments));
    };
    let target = unit.value("--target").unwrap_or(&session.host).to_owned();
    let is_for_host = unit.value("--target").is_none();
    let arch = session::architecture(&target);
    if let (Role::Copy { level, .. }, Some(arch), false) = (&session.role, arch, is_for_host) {
        // Also when cargo asks for the target's `cfg`, by which it picks dependencies and informs build scripts.
        rustc.args(level.rustc_flags(arch));
    }
    if !unit.value("--out-dir").is_some_and(|folder| is_inside(Path::new(folder), &session.folder))
    {
        return exec(rustc.args(arguments));
    }
    let is_tools = unit.is_tool() || (is_for_host && !matches!(session.role, Role::Only));
    let Some(arch) = arch.filter(|_| !is_tools && unit.emits("link")) else {
        let host_flags = session.host_flags.iter().filter(|_| is_for_host);
        return exec(rustc.args(arguments).args(host_flags));
    };

    let mut messages = warnings::of_flags(&unit, &session)?;
    let outcome = build(rustc, &mut unit, &session, (&target, arch), &mut messages);
    let outcome = outcome.unwrap_or_else(|error| {
        messages.push(Message::error(&error));
        ExitCode::FAILURE
    });
    let as_json = unit.value("--error-format") == Some("json");
    // Each product of the crate may have said the same.
    let mut seen = HashSet::new();
    messages.iter().filter(|&it| seen.insert(it)).for_each(|it| it.print(as_json));
    Ok(outcome)
}

fn build(
    mut rustc: Command,
    unit: &mut Unit,
    session: &Session,
    (target, arch): (&str, &Architecture),
    messages: &mut Vec<Message>,
) -> Result<ExitCode> {
    let folder = std::path::absolute(unit.value("--out-dir").unwrap_or_default())?;
    let scratch = tempfile::Builder::new().prefix(".tailor").tempdir_in(folder)?;
    let backend = || Backend::of(unit, session, arch, scratch.path());
    let (for_archives, for_link) = (backend()?, backend()?);
    let product = product(unit, session, target)?;
    // Cargo asks for the latter where only programs with LTO use the crate.
    let has_lto = unit.is_on("-Clto") || unit.is_on("-Clinker-plugin-lto");
    let awaits_link = unit.is_on("-Clinker-plugin-lto");

    rustc.envs(session.role.variables(&session.folder));
    // Rustc would look for the parts in what is not yet a program.
    if matches!(session.role, Role::Copy { .. })
        && unit.value("-Csplit-debuginfo") == Some("packed")
    {
        unit.extend(["-Csplit-debuginfo=unpacked"]);
    }
    if session.has_passes {
        stop_at_bitcode(unit, session)?;
    }
    if links(unit) {
        Job::interpose(unit, for_link, has_lto, product.clone(), scratch.path())?;
    }
    rustc.args(unit.line(scratch.path().join("arguments"))?);
    rustc.args(Stage::current().map(|stage| stage.rustc_flag()));
    let status = rustc.status().with_context(|| cannot_run(&rustc))?;
    messages.extend(Job::messages(scratch.path()));
    if !status.success() {
        return Ok(crate::exit_code(status));
    }

    let is_rlib = unit.makes("lib") || unit.makes("rlib");
    let archives =
        [(is_rlib, Purpose::Rlib, "rlib"), (unit.makes("staticlib"), Purpose::Staticlib, "a")];
    for (_, purpose, extension) in archives.into_iter().filter(|&(is_made, ..)| is_made) {
        let (path, is_final) = (unit.output("lib", extension), purpose == Purpose::Staticlib);
        let finish = |messages: &mut Vec<Message>| {
            let mut archive = Input::read(&path)?;
            if archive.has_bitcode() && (is_final || !awaits_link) {
                for_archives.finish(&mut archive.members, purpose, messages)?;
                archive.members.retain(|member| !member.data.is_empty());
                archive.write(&path)?;
            }
            if !archive.has_bitcode() {
                hotspots::note(session, &format!("{}.{extension}", unit.stem()), &archive.members)?;
            }
            let product = product.as_ref().filter(|_| is_final);
            product.map_or(Ok(()), |product| product.take_archive(session, &path, messages))
        };
        finish(messages).inspect_err(|_| _ = fs::remove_file(&path))?;
    }
    let copies = product.map(|product| product.sources(session)).transpose()?.unwrap_or_default();
    dependencies::add(&unit.output("", "d"), &copies, &session.fingerprint)?;
    Ok(ExitCode::SUCCESS)
}

/// Rustdoc links each doctest itself, and under LTO against libraries that still hold bitcode.
pub fn document(given: Vec<OsString>) -> Result<ExitCode> {
    let session = Session::current()?;
    let mut rustdoc = Command::new(&session.rustdoc);
    let Some(mut unit) = Unit::new(&given).filter(|_| env::var_os(IN_BUILD_SCRIPT).is_none())
    else {
        return exec(rustdoc.args(given));
    };
    if unit.value("--target").is_none() {
        unit.extend(&session.host_flags);
    }
    let arch = session::architecture(unit.value("--target").unwrap_or(&session.host));
    let has_bitcode = session.has_passes && unit.has("--test") && unit.is_on("-Clto");
    let Some(arch) = arch.filter(|_| has_bitcode) else { return exec(rustdoc.args(given)) };

    let scratch = tempfile::Builder::new().prefix(".tailor").tempdir_in(&session.folder)?;
    let backend = Backend::of(&unit, &session, arch, scratch.path())?;
    unit.remove_codegen_option("-Clto");
    Job::interpose(&mut unit, backend, true, None, scratch.path())?;
    rustdoc.args(unit.line(scratch.path().join("arguments"))?);
    Ok(crate::exit_code(rustdoc.status().with_context(|| cannot_run(&rustdoc))?))
}

fn exec(command: &mut Command) -> Result<ExitCode> {
    Err(command.exec()).with_context(|| cannot_run(command))
}

fn cannot_run(command: &Command) -> String {
    format!("cannot run {}", command.get_program().display())
}

fn is_inside(path: &Path, folder: &Path) -> bool {
    let whole = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
    whole(path).starts_with(whole(folder))
}

fn links(unit: &Unit) -> bool {
    // A test has no crate type.
    unit.value("--crate-type").is_none()
        || ["bin", "cdylib", "dylib"].iter().any(|kind| unit.makes(kind))
}

/// What the unit makes that holds a whole program, if that is to have copies.
fn product(unit: &Unit, session: &Session, target: &str) -> Result<Option<Product>> {
    if matches!(session.role, Role::Only) || !(links(unit) || unit.makes("staticlib")) {
        return Ok(None);
    }
    ensure!(
        !unit.makes("dylib"),
        "-fclone-reparse cannot build '{}' as a dylib, whose interface differs by level; make it a cdylib",
        unit.name()
    );
    let package = env::var("CARGO_MANIFEST_DIR").unwrap_or_default();
    let is_test = unit.has("--test") || unit.values("--cfg").any(|cfg| cfg == "test");
    let kinds: Vec<_> = unit.items("--crate-type").collect();
    Ok(Some(Product {
        key: format!("{target} {package} {} {:?} {is_test} {kinds:?}", unit.name(), unit.source()),
        name: unit.name().to_owned(),
        target: target.to_owned(),
        store: std::path::absolute(unit.output("", "copy"))?,
    }))
}

/// Rustc's own LTO would vectorize for the baseline first. Unoptimized code stays an ordinary object.
fn stop_at_bitcode(unit: &mut Unit, session: &Session) -> Result<()> {
    unit.remove_codegen_option("-Clto");
    unit.remove_codegen_option("-Clinker-plugin-lto");
    if unit.is_optimized() {
        unit.extend(["-Clinker-plugin-lto"]);
    }
    if session.options()?.fp.correct_libm {
        unit.extend([hold_libm_calls()]);
    }
    Ok(())
}

/// Keeps rustc's LLVM from folding or rewriting the calls that `-fcorrect-libm` is to round.
fn hold_libm_calls() -> String {
    let symbols = Elementary::ALL.iter().flat_map(|function| {
        let intrinsic = |bits| format!("llvm.{}.f{bits}", function.name);
        let [float, double] = [Format::Float, Format::Double].map(|it| function.symbol(it));
        [float, double, intrinsic(32), intrinsic(64)]
    });
    let held: Vec<_> = symbols.map(|name| format!("-force-attribute={name}:nobuiltin")).collect();
    format!("-Cllvm-args={}", held.join(" "))
}
