//! Under `-fclone-reparse`, runs the build for each level before the baseline's, which joins them.

use std::ffi::OsString;
use std::fs;
use std::io::{BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use cargo_metadata::diagnostic::DiagnosticLevel;
use cargo_metadata::{Artifact, Message};

use super::plan::Plan;
use crate::cargo::copies::{self, Built, Level, Role};
use crate::cargo::session::{self, Session};

/// Leaves the plan ready for the baseline's build.
pub fn build_all(plan: &mut Plan) -> Result<()> {
    if matches!(plan.session.role, Role::Only) || !plan.generates_code() {
        return Ok(());
    }
    let options = plan.session.options()?;
    let (mut built, mut baselines_clones) = (Vec::new(), Vec::new());
    for target in &plan.targets {
        let Some(arch) = session::architecture(target) else { continue };
        let (levels, clones) = copies::levels(&options, target, arch)?;
        baselines_clones.extend(clones);
        // Doctests are linked by rustdoc, for the baseline alone.
        for level in levels.into_iter().filter(|_| !plan.arguments.has(&["--doc"])) {
            built.push(build(plan, target, level)?);
        }
    }
    plan.session.flags.extend(clone_flags(&baselines_clones));
    if built.is_empty() {
        // What is linked without its copies must not pass for fresh later.
        plan.session.fingerprint.push('0');
    }
    plan.session.role = Role::Join(built);
    Ok(())
}

/// A copy needs clones only for the levels that have no copy.
fn clone_flags(levels: &[String]) -> Vec<String> {
    match levels {
        [] => vec!["-fno-clone".to_owned()],
        _ => vec![format!("-fclone-targets={}", levels.join(","))],
    }
}

fn build(plan: &Plan, target: &str, level: Level) -> Result<Built> {
    let arguments = plan.arguments;
    let folders = plan.folders.part(&Path::new(".levels").join(level.suffix()));
    let flags = plan.session.flags.iter().filter(|flag| !flag.starts_with("-fhotspot"));
    let session = Session {
        folder: folders.build.clone(),
        flags: flags.cloned().chain(clone_flags(&level.clones)).collect(),
        remarks: Vec::new(),
        role: Role::Copy {
            level: level.clone(),
            target_folder: plan.folders.target.clone(),
            build_folder: plan.folders.build.clone(),
        },
        ..plan.session.clone()
    };
    let mut cargo = plan.cargo(&session, &folders)?;
    if !plan.adds_target {
        cargo.args(["--target", target]);
    }
    let has_colors = std::io::stderr().is_terminal();
    cargo.arg(if has_colors {
        "--message-format=json-diagnostic-rendered-ansi"
    } else {
        "--message-format=json"
    });
    let lacking = |flag: &'static str| (!arguments.has(&[flag])).then_some(flag);
    let root = tempfile::tempdir()?;
    match arguments.subcommand.as_str() {
        "test" | "bench" => cargo.args(lacking("--no-run")),
        "run" => {
            let name = target.replace(['-', '.'], "_").to_uppercase();
            cargo.env(format!("CARGO_TARGET_{name}_RUNNER"), "true")
        }
        "install" => cargo.arg("--root").arg(root.path()),
        _ => &mut cargo,
    };
    // These would tell of a program that is not run or installed.
    let misleads = ["run", "install"].contains(&arguments.subcommand.as_str());
    let is_verbose = arguments.has(&["-v", "-vv", "--verbose"]);
    cargo.args((misleads && !arguments.is_quiet() && !is_verbose).then_some("--quiet"));
    let (own, programs) = arguments.split_after();
    cargo.args(without(own, &["--target", "--message-format", "--root"])).args(programs);
    if !plan.is_quiet() {
        eprintln!("{:>12} for {}", "Building", level.name);
    }

    let mut child = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let wants_json = arguments.values("--message-format").iter().any(|it| it.starts_with("json"));
    let mut products = Vec::new();
    for line in child.stdout.take().map(BufReader::new).into_iter().flat_map(BufRead::lines) {
        let line = line?;
        match serde_json::from_str(&line) {
            Ok(Message::CompilerArtifact(built)) => products.extend(self::products(built)),
            // The baseline's build gives the warnings.
            Ok(Message::CompilerMessage(said)) if said.message.level == DiagnosticLevel::Error => {
                match wants_json {
                    true => println!("{line}"),
                    false => eprint!("{}", said.message.rendered.unwrap_or_default()),
                }
            }
            _ => {}
        }
    }
    ensure!(child.wait()?.success(), "the build for {} failed", level.name);

    // The list may be too long for a variable, and another build may want another list.
    let text = serde_json::to_vec(&products)?;
    let list = folders.build.join(format!("{:016x}.json", tailor_model::stable_hash(text.clone())));
    if !fs::read(&list).is_ok_and(|found| found == text) {
        fs::write(&list, text).with_context(|| format!("cannot write {}", list.display()))?;
    }
    Ok(Built { target: target.to_owned(), level, list })
}

/// The programs, and the libraries for C, among a crate's files.
pub fn products(built: Artifact) -> Vec<PathBuf> {
    let is_for_c = built.target.is_cdylib() || built.target.is_staticlib();
    let is_library = |file: &&_| {
        let file: &cargo_metadata::camino::Utf8PathBuf = file;
        is_for_c && matches!(file.extension(), Some("so" | "a" | "wasm"))
    };
    built
        .executable
        .iter()
        .chain(built.filenames.iter().filter(is_library))
        .map(Into::into)
        .collect()
}

/// Drops these options with their values.
fn without<'a>(arguments: &'a [OsString], options: &[&str]) -> Vec<&'a OsString> {
    let (mut rest, mut kept) = (arguments.iter(), Vec::new());
    while let Some(argument) = rest.next() {
        let text = argument.to_str().unwrap_or_default();
        if options.contains(&text) {
            rest.next();
        } else if !text.split_once('=').is_some_and(|(name, _)| options.contains(&name)) {
            kept.push(argument);
        }
    }
    kept
}
