//! Runs a build, or another command of the user's, with tailor as the compiler.

use std::process::{Command, ExitCode, ExitStatus};

use anyhow::{Context, Error, Result};

use crate::interrupts::Interrupts;

/// A command of the user's that failed. Its status becomes ours.
#[derive(Debug)]
struct Failed(String, ExitStatus);

impl std::fmt::Display for Failed {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "`{}` ended with {}", self.0, self.1)
    }
}

impl std::error::Error for Failed {}

pub fn run(line: &str, interrupts: &Interrupts, prepare: impl FnOnce(&mut Command)) -> Result<()> {
    let mut shell = Command::new("sh");
    // A compiler cache, or another machine, would never see what `prepare` asks for.
    shell.args(["-c", line]).envs(crate::profile::LOCAL_COMPILES);
    prepare(&mut shell);
    let fortran = crate::toolchain::FLANG.find().ok().map(|_| ("FC", "tailor-fc"));
    for (variable, compiler) in
        [("CC", "tailor-cc"), ("CXX", "tailor-c++")].into_iter().chain(fortran)
    {
        if std::env::var_os(variable).is_none() {
            shell.env(variable, std::env::current_exe()?.with_file_name(compiler));
        }
    }
    let status = interrupts.run(&mut shell).context("cannot run sh")?;
    if status.success() { Ok(()) } else { Err(Failed(line.to_owned(), status).into()) }
}

/// Reports a command that failed, and gives its status. Any other error stays one.
pub fn status_of(error: Error) -> Result<ExitCode> {
    let failed = error.downcast::<Failed>()?;
    eprintln!("tailor: error: {failed}");
    Ok(crate::exit_code(failed.1))
}
