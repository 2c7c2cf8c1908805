//! `tailor opt`: stock `opt` with the pass plugin loaded.

use std::ffi::OsString;
use std::process::{Command, ExitCode};

use anyhow::{Context, Error, Result};
use tailor_model::options::{self, Options};

use crate::{plugins, toolchain};

pub fn run(arguments: Vec<OsString>) -> Result<ExitCode> {
    let mut opt = Command::new(toolchain::OPT.find()?);
    opt.arg("-load-pass-plugin").arg(plugins::PASSES.path()?);
    let mut options = Options::default();
    for argument in arguments {
        if !options.accept(argument.to_str().unwrap_or_default()).map_err(Error::msg)? {
            opt.arg(argument);
        }
    }
    let status = opt.env(options::VARIABLE, options.encode()).status().context("cannot run opt")?;
    Ok(crate::exit_code(status))
}
