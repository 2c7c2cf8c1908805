//! `cargo tailor`: cargo, with this program wrapped around rustc.
//!
//! Stable rustc loads no pass plugin, but it can leave optimizing to the linker, which does.
//! Cargo is always given a `--target`, because only then does it build the program apart from
//! build scripts and proc macros, and a target folder of our own, so plain cargo's stays fresh.

mod archive;
mod arguments;
mod project;
mod rustc;

use std::env;
use std::ffi::OsString;
use std::io::BufReader;
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Error, Result, ensure};
use arguments::{Arguments, USAGE};
use cargo_config2::Config;
use cargo_metadata::Message;
use project::Project;
use tailor_model::options::{self, FINISH_FLAG, Options};

use crate::profile::Stage;
use crate::toolchain::{self, BUILT_VERSION, major};

pub fn run() -> Result<ExitCode> {
    let given: Vec<_> = env::args_os().skip(1).collect();
    if env::var_os(rustc::WRAPPING).is_some()
        && given.first().is_some_and(|first| first != "tailor")
    {
        return rustc::run(given);
    }
    let Some(arguments) = Arguments::parse(given)? else {
        println!("cargo-tailor {}\n{USAGE}", crate::VERSION);
        return Ok(ExitCode::SUCCESS);
    };
    let mut cargo = command(&arguments)?;
    if arguments.subcommand != "build"
        || arguments.value("--message-format").is_some()
        || arguments.has(&["-q", "--quiet", "-h", "--help"])
    {
        return Err(cargo.args(&arguments.for_cargo).exec()).context("cannot run cargo");
    }
    build(cargo.arg("--message-format=json-render-diagnostics").args(&arguments.for_cargo))
}

/// Cargo and its subcommand, with all that we add to the user's arguments.
fn command(arguments: &Arguments) -> Result<Command> {
    let config = Config::load().context("cannot read cargo's configuration")?;
    check_rustc(&config)?;
    toolchain::LLD.find()?;
    let project = Project::find(arguments)?;

    let mut options = Options::default();
    let flags: Vec<_> = project
        .iter()
        .flat_map(|project| &project.flags)
        .chain(&arguments.flags)
        .cloned()
        .collect();
    for flag in flags.iter().map(String::as_str).chain([FINISH_FLAG]) {
        options.accept(flag).map_err(Error::msg)?;
    }

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.arg(&arguments.subcommand);
    let named = arguments.value("--target").map(|target| target.display().to_string());
    let configured = config.build_target_for_config(named.as_ref())?;
    let target = configured.first().context("cargo's configuration names no target")?;
    if named.is_none() && config.build.target.is_none() {
        cargo.args(["--target", target.triple()]);
    }
    let folder = arguments
        .target_folder
        .clone()
        .or(project.map(|project| project.target_folder))
        .or(config.build.target_dir.clone());
    if let Some(folder) = folder {
        cargo
            .arg("--target-dir")
            .arg(folder.join("tailor"))
            .env("CARGO_BUILD_BUILD_DIR", folder.join("tailor"));
    }

    let this = env::current_exe()?;
    let inner_wrapper = config.build.rustc_wrapper.clone().filter(|wrapper| *wrapper != this);
    cargo.env("RUSTC_WRAPPER", &this).env(rustc::WRAPPING, inner_wrapper.unwrap_or_default());
    cargo.env(options::VARIABLE, options.encode());
    let stage = match (Stage::current(), &arguments.profile) {
        (None, Some(profile)) => Some(Stage::using(profile)?),
        (current, _) => current,
    };
    stage.iter().for_each(|stage| stage.impose(&mut cargo));
    let fingerprint = fingerprint(&options, stage.as_ref()).to_string();
    cargo.env(rustc::FINGERPRINT, &fingerprint);

    // Rustdoc links doctests itself, against libraries that hold bitcode.
    let mut rustdoc_flags = config.rustdocflags(target)?.unwrap_or_default().flags;
    rustdoc_flags.extend(rustc::link_flags(target.triple())?);
    cargo.env("CARGO_ENCODED_RUSTDOCFLAGS", rustdoc_flags.join("\x1f"));

    // The `cc` crate watches these variables, so the fingerprint rebuilds its objects too.
    let c_flags = [flags, vec![format!("-D{}={fingerprint}", rustc::FINGERPRINT)]].concat();
    for (name, flags_name, compiler) in
        [("CC", "CFLAGS", "tailor-cc"), ("CXX", "CXXFLAGS", "tailor-c++")]
    {
        let beside_us = Some(this.with_file_name(compiler)).filter(|path| path.exists());
        let chosen = cc_variable(name, target.triple()).or(beside_us.map(OsString::from));
        let is_ours = |chosen: &OsString| chosen.as_encoded_bytes().ends_with(compiler.as_bytes());
        if let Some(compiler) = chosen.filter(is_ours) {
            let suffix = target.triple().replace('-', "_");
            let all_flags = cc_variable(flags_name, target.triple())
                .into_iter()
                .chain(c_flags.iter().map(OsString::from));
            cargo.env(format!("{name}_{suffix}"), compiler);
            cargo.env(
                format!("{flags_name}_{suffix}"),
                all_flags.collect::<Vec<_>>().join(" ".as_ref()),
            );
        }
    }
    Ok(cargo)
}

/// What the user has set for one of the `cc` crate's variables, in any of its spellings.
fn cc_variable(name: &str, triple: &str) -> Option<OsString> {
    let for_target =
        [triple.to_owned(), triple.replace('-', "_")].map(|triple| format!("{name}_{triple}"));
    let general = ["TARGET_", "HOST_", ""].map(|prefix| format!("{prefix}{name}"));
    for_target.into_iter().chain(general).find_map(env::var_os)
}

/// Changes whenever the same source would compile differently.
fn fingerprint(options: &Options, stage: Option<&Stage>) -> u64 {
    let profile = stage.map(Stage::fingerprint).unwrap_or_default();
    tailor_model::stable_hash(
        [env!("TAILOR_BUILD_ID"), &options.encode(), &profile].concat().into_bytes(),
    )
}

fn check_rustc(config: &Config) -> Result<()> {
    let rustc = config.build.rustc.clone().unwrap_or_else(|| "rustc".into());
    let done = Command::new(&rustc)
        .arg("-vV")
        .output()
        .with_context(|| format!("cannot run {}", rustc.display()))?;
    let text = String::from_utf8_lossy(&done.stdout);
    let field = |name| text.lines().find_map(|line| line.strip_prefix(name)).map(str::trim);
    let llvm = field("LLVM version:")
        .with_context(|| format!("{} does not say which LLVM it uses", rustc.display()))?;
    ensure!(
        major(llvm).parse::<u32>()? <= major(BUILT_VERSION).parse()?,
        "rustc {} uses LLVM {llvm}, whose bitcode tailor's LLVM {BUILT_VERSION} cannot read\n\
         Use a toolchain on LLVM {} or older, for instance: cargo +1.95 tailor build",
        field("release:").unwrap_or_default(),
        major(BUILT_VERSION),
    );
    Ok(())
}

/// Runs a build, and says where its programs and libraries for C are.
fn build(cargo: &mut Command) -> Result<ExitCode> {
    let mut child = cargo.stdout(Stdio::piped()).spawn().context("cannot run cargo")?;
    let mut artifacts = Vec::new();
    for message in
        child.stdout.take().map(BufReader::new).into_iter().flat_map(Message::parse_stream)
    {
        match message? {
            Message::TextLine(line) => println!("{line}"),
            Message::CompilerArtifact(built) => {
                artifacts.extend(built.executable);
                if built.target.is_cdylib() || built.target.is_staticlib() {
                    let files = built.filenames.into_iter();
                    artifacts
                        .extend(files.filter(|file| matches!(file.extension(), Some("so" | "a"))));
                }
            }
            _ => {}
        }
    }
    let status = child.wait()?;
    for artifact in artifacts.iter().filter(|_| status.success()) {
        eprintln!("{:>12} {artifact}", "Tailored");
    }
    Ok(crate::exit_code(status))
}
