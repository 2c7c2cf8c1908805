//! The `tailor` command.

mod compile_commands;
mod cpu;
mod doctor;
mod ext;
mod generate;
mod inspect;
mod profile;
mod report;
mod shell;
mod verify;

use std::ffi::OsString;
use std::io::Write;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::{opt, plugins};

/// Tools for binaries that are fitted to the CPU that runs them.
///
/// To compile, use tailor-cc and tailor-c++ as you would clang and clang++.
#[derive(Parser)]
#[command(name = "tailor", version)]
enum Command {
    /// Print a build's compile_commands.json with clang's flags, for clang-tidy and clangd
    CompileCommands(compile_commands::Arguments),
    /// Print this CPU's level
    Cpu(cpu::Arguments),
    /// Check that tailor can compile and run programs here
    Doctor,
    /// List, create and check builtin packs
    #[command(subcommand)]
    Ext(ext::Command),
    /// List the cloned functions in programs, libraries, objects, folders and wheels
    Inspect(inspect::Arguments),
    /// Run tailor's passes and LLVM's on IR, as opt does
    #[command(disable_help_flag = true)]
    Opt {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Print the path of the pass plugin, for opt -load-pass-plugin
    PluginPath,
    /// Build a program, train it, and build it again with only its hot code cloned
    Profile(profile::Arguments),
    /// Run a build, and say what was cloned, what was missed, and what flags would unlock
    Report(report::Arguments),
    /// Run a program or a test suite at every level, and compare the results
    Verify(verify::Arguments),
    /// Write manual pages and shell completions
    Generate(generate::Arguments),
}

pub fn run() -> Result<ExitCode> {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(message) => {
            message.print()?;
            return Ok(if message.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS });
        }
    };
    let out = &mut std::io::stdout();
    match command {
        Command::CompileCommands(arguments) => compile_commands::run(&arguments, out)?,
        Command::Cpu(arguments) => cpu::run(&arguments, out)?,
        Command::Doctor => return doctor::run(out),
        Command::Ext(command) => return ext::run(&command, out),
        Command::Inspect(arguments) => return inspect::run(&arguments, out),
        Command::Opt { arguments } => return opt::run(arguments),
        Command::Profile(arguments) => return profile::run(&arguments, out),
        Command::Report(arguments) => return report::run(&arguments, out),
        Command::Verify(arguments) => return verify::run(&arguments, out),
        Command::Generate(arguments) => generate::run(&arguments, Command::command(), out)?,
        Command::PluginPath => writeln!(out, "{}", plugins::PASSES.cached()?.display())?,
    }
    Ok(ExitCode::SUCCESS)
}
