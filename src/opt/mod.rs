//! `tailor opt`: stock `opt` with the pass plugin loaded, between the reader and the printer of `fpenv` syntax.

mod arguments;
mod messages;
mod pipeline;

use std::borrow::Cow;
use std::ffi::OsString;
use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::{Command, ExitCode, Output, Stdio};

use anyhow::{Context, Result};
use tailor_model::ir::text;
use tailor_model::options;

use self::arguments::Arguments;
use crate::memory_file::memory_file;
use crate::{plugins, toolchain};

const USAGE: &str = "\
Run tailor's passes and LLVM's on IR, which may use fpenv syntax

Usage: tailor opt [OPTIONS] [FILE.ll | FILE.bc | -]

Options:
  -passes=LIST             The passes to run, written as for opt
  -O0 .. -O3, -Os, -Oz     LLVM's default pipeline, which neither clones nor legalizes
  -S                       Write text instead of bitcode
  -o FILE                  Write to FILE instead of standard output
  -mtriple=, -mcpu=, -mattr=
                           The target, as for opt
  --julia-version=1.13|1.14
                           Whose rule answers julia.cpu queries [default: 1.14]
  --list-passes            List tailor's passes, then LLVM's

Any other option goes to opt. Join it to its value with `=`.
";

pub fn run(given: Vec<OsString>) -> Result<ExitCode> {
    let arguments = Arguments::parse(given)?;
    if arguments.help {
        std::io::stdout().write_all(USAGE.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    if arguments.list {
        return list_passes();
    }
    arguments.check_output()?;

    let name = arguments.input.as_deref().map_or("<stdin>".into(), Path::to_string_lossy);
    let source =
        read_input(arguments.input.as_deref()).with_context(|| format!("cannot read {name}"))?;
    let Some(stock) = stock_form(&name, &source) else { return Ok(ExitCode::FAILURE) };
    // A file that opt can read for itself keeps its name in the output.
    let path = match (&arguments.input, &stock) {
        (Some(path), Cow::Borrowed(_)) if path.is_file() => path.clone(),
        _ => memory_file("input", &stock)?,
    };

    let mut opt = command()?;
    opt.env(options::VARIABLE, arguments.options.encode());
    opt.args(&arguments.forwarded)
        .arg(format!("-passes={}", pipeline::complete(&arguments.passes, arguments.text)));
    if arguments.needs_target && !has_triple(&stock, &path)? {
        opt.arg(format!("-mtriple={}-unknown-linux-gnu", std::env::consts::ARCH));
    }
    if !arguments.is_silent() {
        opt.args(["-o", "-"]);
    }
    let Output { status, stdout, stderr } =
        opt.args(["-f", "--"]).arg(&path).output().context("cannot run opt")?;
    let path = path.to_string_lossy();
    eprint!("{}", messages::relocate(&String::from_utf8_lossy(&stderr), &path, &name, &source));
    if arguments.is_silent() {
        // Analyses print their results there.
        std::io::stdout().write_all(&stdout)?;
    } else if status.success() {
        let output = if arguments.text { text::print(&stdout) } else { Cow::Borrowed(&stdout[..]) };
        let output = if arguments.text && path != name {
            rename_module(&output, &path, &name).into()
        } else {
            output
        };
        write_output(arguments.output.as_deref(), &output)?;
    }
    Ok(crate::exit_code(status))
}

/// The IR as stock LLVM reads it, or nothing after printing what is wrong with its `fpenv` syntax.
pub fn stock_form<'a>(name: &str, source: &'a [u8]) -> Option<Cow<'a, [u8]>> {
    if text::is_bitcode(source) {
        return Some(source.into());
    }
    let report = |errors: &Vec<text::Error>| {
        errors.iter().for_each(|error| eprintln!("{}", error.render(name, source)))
    };
    text::read(source).inspect_err(report).ok()
}

/// A file's contents, or standard input's.
pub fn read_input(path: Option<&Path>) -> std::io::Result<Vec<u8>> {
    let mut contents = Vec::new();
    match path {
        Some(path) => fs::read(path),
        None => std::io::stdin().read_to_end(&mut contents).map(|_| contents),
    }
}

fn command() -> Result<Command> {
    let mut opt = Command::new(toolchain::OPT.find()?);
    opt.arg("-load-pass-plugin").arg(plugins::PASSES.path()?).stdin(Stdio::null());
    Ok(opt)
}

fn list_passes() -> Result<ExitCode> {
    let ours = command()?
        .args(["-passes=tailor-list-passes", "-disable-output"])
        .output()
        .context("cannot run opt")?;
    let theirs = command()?.arg("-print-passes").output().context("cannot run opt")?;
    std::io::stderr().write_all(&ours.stderr)?;
    std::io::stdout()
        .write_all(&[b"tailor's passes:\n", &ours.stdout[..], &theirs.stdout].concat())?;
    Ok(crate::exit_code(ours.status))
}

fn has_triple(contents: &[u8], path: &Path) -> Result<bool> {
    if !text::is_bitcode(contents) {
        return Ok(text::has_triple(contents));
    }
    let printed = command()?.args(["-S", "--"]).arg(path).output().context("cannot run opt")?;
    Ok(text::has_triple(&printed.stdout))
}

/// Puts the input's name back into the two lines of the header that hold it.
fn rename_module(output: &[u8], path: &str, name: &str) -> Vec<u8> {
    let header: usize =
        output.split_inclusive(|&byte| byte == b'\n').take(2).map(<[u8]>::len).sum();
    let escaped = name.replace('\\', "\\\\").replace('"', "\\22").replace('\n', "\\0A");
    match str::from_utf8(&output[..header]) {
        Ok(lines) => [lines.replace(path, &escaped).as_bytes(), &output[header..]].concat(),
        Err(_) => output.to_vec(),
    }
}

fn write_output(path: Option<&Path>, contents: &[u8]) -> Result<()> {
    let Some(path) = path else { return Ok(std::io::stdout().write_all(contents)?) };
    let cannot_write = || format!("cannot write {}", path.display());
    let mut file = fs::File::create(path).with_context(cannot_write)?;
    let written = file.write_all(contents);
    if written.is_err() && path.is_file() {
        fs::remove_file(path).ok();
    }
    written.with_context(cannot_write)
}
