//! `tailor doctor`.

use std::ffi::OsString;
use std::io::Write;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::driver::{self, Language};
use crate::host::Host;
use crate::plugins;
use crate::toolchain::{self, BUILT_VERSION, Tool, major};

/// Exits with 0 only if a cloned function adds up right.
const PROBE: &str = "
#ifdef __cplusplus
#include <new>
#endif
#include <stdlib.h>
__attribute__((clone)) int sum(int n) { int s = 0; for (int i = 0; i < n; i++) s += i & 7; return s; }
volatile int count = 800;
int main(void) { return sum(count) == 2800 ? EXIT_SUCCESS : EXIT_FAILURE; }
";

struct Check {
    name: &'static str,
    /// What cannot be done without it. Nothing, if tailor cannot work at all.
    only_for: Option<&'static str>,
    run: fn() -> Result<String>,
}

const CHECKS: &[Check] = &[
    Check { name: "clang", only_for: None, run: || version_of(toolchain::CLANG) },
    Check { name: "C", only_for: None, run: || build_and_run(Language::C, "probe.c", "libc6-dev") },
    Check {
        name: "C++",
        only_for: Some("tailor-c++"),
        run: || build_and_run(Language::Cxx, "probe.cpp", "g++"),
    },
    Check { name: "link", only_for: Some("tailor-c++"), run: cxx_link },
    Check { name: "flang", only_for: Some("tailor-fc"), run: fortran },
    Check { name: "opt", only_for: Some("tailor opt"), run: || version_of(toolchain::OPT) },
    Check { name: "lld", only_for: Some("-fuse-ld=lld"), run: || version_of(toolchain::LLD) },
    Check {
        name: "cache",
        only_for: Some("tailor plugin-path"),
        run: || Ok(plugins::PASSES.cached()?.display().to_string()),
    },
    Check { name: "CPU", only_for: Some("tailor cpu"), run: cpu },
];

pub fn run(out: &mut impl Write) -> Result<ExitCode> {
    writeln!(out, "tailor {}, built for LLVM {BUILT_VERSION}", crate::VERSION)?;
    let mut code = ExitCode::SUCCESS;
    for check in CHECKS {
        let (verdict, text) = match ((check.run)(), check.only_for) {
            (Ok(found), _) => ("ok", found),
            (Err(error), Some(feature)) => {
                ("warning", format!("{feature} will not work: {error:#}"))
            }
            (Err(error), None) => {
                code = ExitCode::FAILURE;
                ("FAILED", format!("{error:#}"))
            }
        };
        writeln!(
            out,
            "{verdict:<8}{:<7}{}",
            check.name,
            text.trim().replace('\n', &format!("\n{:15}", ""))
        )?;
    }
    Ok(code)
}

fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let done = command.output().with_context(|| format!("cannot run {program}"))?;
    ensure!(
        done.status.success(),
        "{program} ended with {}\n{}",
        done.status,
        String::from_utf8_lossy(&done.stderr)
    );
    Ok(String::from_utf8_lossy(&done.stdout).into_owned())
}

fn version_of(tool: Tool) -> Result<String> {
    let path = tool.find()?;
    let text = output_of(Command::new(&path).arg("--version"))?;
    let mut words = text.split_whitespace();
    let version =
        words.find(|word| word.starts_with(|c: char| c.is_ascii_digit())).unwrap_or("unknown");
    ensure!(
        major(version) == major(BUILT_VERSION),
        "{} is version {version}; install {}",
        path.display(),
        tool.package
    );
    Ok(format!("{} ({version})", path.display()))
}

fn build_and_run(language: Language, file: &str, package: &str) -> Result<String> {
    probe((file, PROBE), package, |arguments| driver::command(language, arguments))
}

fn fortran() -> Result<String> {
    let source =
        ("probe.f90", "call twice(21)\nend\nsubroutine twice(n)\nif (2 * n /= 42) stop 1\nend\n");
    let compiler = |given: Vec<_>| {
        driver::fortran::plain_command(&[given, vec!["-fhotspot=twice".into()]].concat())
    };
    version_of(toolchain::FLANG)?;
    probe(source, "libflang-22-dev", compiler)
}

fn probe(
    (file, text): (&str, &str),
    package: &str,
    compiler: impl Fn(Vec<OsString>) -> Result<Command>,
) -> Result<String> {
    let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
    let (source, program) = (folder.path().join(file), folder.path().join("probe"));
    std::fs::write(&source, text)?;
    let arguments = vec!["-O2".into(), source.into(), "-o".into(), program.clone().into()];
    output_of(&mut compiler(arguments)?)
        .with_context(|| format!("cannot build a program (is {package} installed?)"))?;
    output_of(&mut Command::new(program))?;
    Ok("a cloned function builds and runs".to_owned())
}

fn cxx_link() -> Result<String> {
    let link = std::env::current_exe()?.with_file_name("tailor-c++");
    ensure!(link.exists(), "it is missing; run: ln -s tailor-cc '{}'", link.display());
    Ok(link.display().to_string())
}

fn cpu() -> Result<String> {
    let host = Host::detect().context("tailor has no levels for this architecture")?;
    Ok(host.level_name(host.visible()).to_owned())
}
