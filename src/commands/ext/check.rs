//! `tailor ext check`.

use std::collections::BTreeSet;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use rustix::process::Signal;
use tailor_model::packs::{Lowering, Pack, arch_name};

use super::program::{self, Case};
use crate::driver::{self, Language};
use crate::host::Host;

/// A lowering that takes more CPU time than this is taken to hang.
const TIME_LIMIT_SECONDS: u32 = 60;

#[derive(clap::Args)]
pub struct Arguments {
    /// Names or folders of packs [default: the built-in packs]
    packs: Vec<String>,
    /// How many inputs to try for each lowering
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Another number gives other inputs
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

enum Verdict {
    /// With how it was run.
    Agrees(String),
    /// It compiles, but was not compared, for this reason.
    Compiles(String),
    Fails(String),
}

pub fn run(arguments: &Arguments, out: &mut impl Write) -> Result<ExitCode> {
    let (mut agree, mut compile, mut fail) = (0, 0, 0);
    for (extension, pack) in super::load(&arguments.packs)? {
        writeln!(out, "{} {}", pack.name, pack.version)?;
        for arch in architectures(&pack) {
            let cases = cases(&pack, arch);
            let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
            let check = Check { arguments, extension: &extension, arch, folder: folder.path() };
            if let Err(errors) = check.compile(&cases)? {
                writeln!(out, "  {arch}: FAILED to compile\n{errors}")?;
                fail += cases.len();
                continue;
            }
            let program = check.link(&cases)?;
            for (number, case) in cases.iter().enumerate() {
                let lowering = &case.builtin.lowerings[case.index];
                let verdict = match (case.obstacle(), &program) {
                    (Some(obstacle), _) => Verdict::Compiles(obstacle.to_owned()),
                    _ if lowering.arch.is_none() => {
                        Verdict::Compiles(format!("{arch} has no other lowering"))
                    }
                    (None, Err(cause)) => Verdict::Compiles(cause.clone()),
                    (None, Ok(program)) => check.compare(program, number, lowering)?,
                };
                let (count, text) = match verdict {
                    Verdict::Agrees(how) => (&mut agree, format!("ok ({how})")),
                    Verdict::Compiles(why) => {
                        (&mut compile, format!("compiles; not compared: {why}"))
                    }
                    Verdict::Fails(why) => {
                        (&mut fail, format!("FAILED: {}: {why}", lowering.place))
                    }
                };
                *count += 1;
                writeln!(out, "  {} by {lowering}: {text}", case.builtin)?;
            }
        }
    }
    let rounds = arguments.rounds;
    writeln!(
        out,
        "{agree} agree with their fallback on {rounds} inputs, {compile} not compared, {fail} failed"
    )?;
    Ok(if fail == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn host_arch() -> &'static str {
    arch_name(std::env::consts::ARCH)
}

/// Those that the lowerings name, and this machine's for a builtin that has only a fallback.
fn architectures(pack: &Pack) -> BTreeSet<&str> {
    let lowerings = pack.builtins.iter().flat_map(|builtin| &builtin.lowerings);
    let only_fallbacks = pack.builtins.iter().filter(|builtin| builtin.lowerings[0].arch.is_none());
    lowerings
        .filter_map(|lowering| lowering.arch.as_deref())
        .chain(only_fallbacks.map(|_| host_arch()))
        .collect()
}

/// Each lowering for an architecture. A fallback counts only where no comparison compiles it.
fn cases<'p>(pack: &'p Pack, arch: &'p str) -> Vec<Case<'p>> {
    let mut cases = Vec::new();
    for builtin in &pack.builtins {
        for (place, (index, lowering)) in builtin.lowerings_on(arch).enumerate() {
            let case = Case { builtin, index };
            if lowering.arch.is_some() || place == 0 || case.obstacle().is_some() {
                cases.push(case);
            }
        }
    }
    cases
}

/// The check of one pack on one architecture.
struct Check<'a> {
    arguments: &'a Arguments,
    extension: &'a str,
    arch: &'a str,
    folder: &'a Path,
}

impl Check<'_> {
    /// The architecture as Debian's cross tools name it, and as qemu does.
    fn names(&self) -> (String, String) {
        let plain = self.arch.replace('-', "_");
        match self.arch {
            "i386" => ("i686-linux-gnu".to_owned(), plain),
            "arm" => ("armv7-linux-gnueabihf".to_owned(), plain),
            _ => (format!("{plain}-linux-gnu"), plain.replace("powerpc", "ppc")),
        }
    }

    /// Runs tailor-cc on a new file. Its messages are the inner error.
    fn tailor_cc(&self, file: &str, text: &str, flags: &[&str]) -> Result<Result<PathBuf, String>> {
        let (source, output) = (self.folder.join(format!("{file}.c")), self.folder.join(file));
        std::fs::write(&source, text)
            .with_context(|| format!("cannot write {}", source.display()))?;
        let target = format!("--target={}", self.names().0);
        let fixed = [&target, "-O1", "-fno-clone", "-w", "-fno-caret-diagnostics", "-o"];
        let arguments =
            fixed.into_iter().map(Into::into).chain([output.clone().into(), source.into()]);
        let mut compiler =
            driver::command(Language::C, arguments.chain(flags.iter().map(Into::into)).collect())?;
        let done = compiler.output().context("cannot run clang")?;
        let errors = || String::from_utf8_lossy(&done.stderr).trim().to_owned();
        Ok(if done.status.success() { Ok(output) } else { Err(errors()) })
    }

    fn compile(&self, cases: &[Case]) -> Result<Result<PathBuf, String>> {
        let extension = format!("-fextension={}", self.extension);
        self.tailor_cc("calls", &program::calls(cases), &["-c", &extension])
    }

    fn link(&self, cases: &[Case]) -> Result<Result<PathBuf, String>> {
        let calls = self.folder.join("calls").display().to_string();
        let mut flags = vec![calls.as_str(), "-lm"];
        if self.arch != host_arch() {
            flags.extend(["-static", "-fuse-ld=lld"]);
        }
        let program = self.tailor_cc("program", &program::comparisons(cases), &flags)?;
        Ok(program.map_err(|errors| {
            let (triple, first) = (self.names().0, errors.lines().next().unwrap_or_default());
            format!(
                "cannot build a program for {triple}, which takes its C library and lld ({first})"
            )
        }))
    }

    fn compare(&self, program: &Path, number: usize, lowering: &Lowering) -> Result<Verdict> {
        let is_native = Host::detect().is_some_and(|host| {
            host.arch.name == self.arch
                && lowering.is_detectable(host.arch)
                && host.features.contains(host.arch.set_of(&lowering.features))
        });
        let qemu = format!("qemu-{}", self.names().1);
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!("ulimit -c 0; ulimit -t {TIME_LIMIT_SECONDS}; exec \"$@\""),
            "sh",
        ]);
        if !is_native {
            command.args([&qemu, "-cpu", "max"]);
        }
        let numbers = [number as u64, self.arguments.rounds.into(), self.arguments.seed];
        let done = command.arg(program).args(numbers.map(|number| number.to_string())).output();
        let done = done.context("cannot run sh")?;
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        let is_illegal = done.status.signal() == Some(Signal::ILL.as_raw());
        Ok(match done.status.code() {
            Some(0) if is_native => Verdict::Agrees("on this CPU".to_owned()),
            Some(0) => Verdict::Agrees(format!("under {qemu}")),
            Some(1) if !done.stdout.is_empty() => Verdict::Fails(text(&done.stdout)),
            Some(127) => Verdict::Compiles(format!("{qemu} is not installed")),
            Some(_) if !is_native => {
                Verdict::Compiles(format!("{qemu} says: {}", text(&done.stderr)))
            }
            None if is_illegal && !is_native => {
                Verdict::Compiles(format!("{qemu} lacks an instruction"))
            }
            _ => Verdict::Fails(format!("the comparison ended with {}", done.status)),
        })
    }
}
