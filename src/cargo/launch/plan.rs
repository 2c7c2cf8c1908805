//! Settles what a command is to build and where, and makes cargo's command line and environment.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use super::arguments::Arguments;
use super::config::Config;
use super::project::Project;
use super::{CHECKS, c_compilers, nesting};
use crate::cargo::copies::Role;
use crate::cargo::messages::Message;
use crate::cargo::rustc::IN_BUILD_SCRIPT;
use crate::cargo::session::{self, FINGERPRINT, RUSTC_LINK, RUSTDOC_LINK, Session, link_to_self};
use crate::profile::Stage;
use crate::toolchain::{self, BUILT_VERSION, major};

/// By this file, backup tools skip a folder. Cargo writes it only into folders that it makes itself.
const CACHE_TAG: (&str, &str) = ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n");

/// Cargo's folders, which are our own so that plain cargo's stay fresh.
pub struct Folders {
    pub target: PathBuf,
    pub build: PathBuf,
    temporary: Option<TempDir>,
}

impl Folders {
    pub fn are_temporary(&self) -> bool {
        self.temporary.is_some()
    }

    /// A folder inside, for a cargo of its own.
    pub fn part(&self, name: &Path) -> Self {
        Self { target: self.build.join(name), build: self.build.join(name), temporary: None }
    }

    /// `inside` is our part of the user's folders.
    fn new(
        arguments: &Arguments,
        config: &Config,
        project: Option<&Project>,
        inside: &Path,
    ) -> Result<Self> {
        let given = arguments.target_folder.clone().or_else(|| config.target_folder());
        let given = project.map(|project| project.target_folder.clone()).or(given);
        let temporary = given.is_none().then(tempfile::tempdir).transpose()?;
        let users = given.or(temporary.as_ref().map(|it| it.path().to_owned())).unwrap_or_default();
        let target = env::var_os(nesting::TOOLS_FOLDER).map_or(users.join(inside), PathBuf::from);
        let apart = project.map(|it| &it.build_folder).filter(|&folder| *folder != users);
        let build = apart.map_or(target.clone(), |folder| folder.join(inside));
        if !users.exists() && fs::create_dir_all(&users).is_ok() {
            _ = fs::write(users.join(CACHE_TAG.0), CACHE_TAG.1);
        }
        Ok(Self {
            target: std::path::absolute(target)?,
            build: std::path::absolute(build)?,
            temporary,
        })
    }
}

pub struct Plan<'a> {
    pub arguments: &'a Arguments,
    pub config: Config,
    pub session: Session,
    pub folders: Folders,
    /// The triples that are built for.
    pub targets: Vec<String>,
    /// The user has named none, but cargo is given the host's.
    pub adds_target: bool,
    cargo: PathBuf,
    stage: Option<Stage>,
    /// For `tailor-cc`, whatever the session's come to be.
    c_flags: Vec<String>,
}

impl<'a> Plan<'a> {
    pub fn new(arguments: &'a Arguments, cargo: PathBuf) -> Result<Self> {
        let (config, project) = (Config::load(arguments)?, Project::find(arguments, &cargo)?);
        let from_project = project.iter().flat_map(|project| &project.flags);
        let flags: Vec<_> = from_project.chain(&arguments.flags).cloned().collect();
        let is_reparsed = session::options(&flags)?.reparse.is_on();
        let rustc = Rustc::find(&config)?;

        let mut targets: Vec<_> =
            arguments.values("--target").into_iter().map(Into::into).collect();
        if targets.is_empty() {
            targets = config.targets();
        }
        let is_named = !targets.is_empty();
        targets.extend((!is_named).then(|| "host-tuple".to_owned()));
        targets
            .iter_mut()
            .filter(|it| *it == "host-tuple")
            .for_each(|it| it.clone_from(&rustc.host));
        // Only with a `--target` does cargo keep what runs inside the build from a level's flags.
        let adds_target = !is_named && is_reparsed;
        let cleans_all = arguments.subcommand == "clean" && arguments.after.is_empty();
        let inside = match is_named || adds_target || cleans_all {
            true => PathBuf::from("tailor"),
            false => Path::new("tailor").join(&rustc.host),
        };
        let folders = Folders::new(arguments, &config, project.as_ref(), &inside)?;

        let stage = match (Stage::current(), &arguments.profile) {
            (None, Some(profile)) => Some(Stage::using(profile)?),
            (current, _) => current,
        };
        let c_flags = [&flags[..], &arguments.remarks].concat();
        let profile = stage.as_ref().map(Stage::fingerprint).unwrap_or_default();
        let host_flags = if adds_target { config.rust_flags(&rustc.host)? } else { Vec::new() };
        let all = format!("{} {c_flags:?} {profile} {host_flags:?}", env!("TAILOR_BUILD_ID"));
        let session = Session {
            folder: folders.build.clone(),
            cache: new_cache(&folders.build),
            has_read_manifest: project.is_some(),
            host: rustc.host.clone(),
            wrapper: config.program("rustc-wrapper"),
            rustdoc: config.program("rustdoc").unwrap_or("rustdoc".into()),
            jobs: jobs(arguments, &config),
            flags,
            remarks: arguments.remarks.clone(),
            has_passes: rustc.has_readable_bitcode(),
            fingerprint: tailor_model::stable_hash(all.into_bytes()).to_string(),
            host_flags,
            role: if is_reparsed { Role::Join(Vec::new()) } else { Role::Only },
        };
        let plan = Self {
            arguments,
            config,
            session,
            folders,
            targets,
            adds_target,
            cargo,
            stage,
            c_flags,
        };
        if plan.generates_code() {
            plan.check(&rustc)?;
        }
        Ok(plan)
    }

    /// Whether cargo will only print something.
    pub fn is_idle(&self) -> bool {
        self.arguments.has(&["-h", "--help", "--list"])
    }

    pub fn is_quiet(&self) -> bool {
        self.arguments.is_quiet() || self.config.is_quiet()
    }

    pub fn generates_code(&self) -> bool {
        let name = self.arguments.subcommand.as_str();
        !CHECKS.contains(&name) && !["clippy", "fmt"].contains(&name) && !self.is_idle()
    }

    pub fn is_tailored(&self) -> bool {
        self.targets.iter().all(|target| session::architecture(target).is_some())
    }

    /// Refuses what would change results if it were left out, and warns of the rest.
    fn check(&self, rustc: &Rustc) -> Result<()> {
        let options = self.session.options()?;
        let fp_flag = options.fp.flags_on().next();
        for target in self.targets.iter().filter(|it| session::architecture(it).is_none()) {
            if let Some(flag) = fp_flag {
                bail!("{flag} is not available for {target}, whose code tailor leaves to rustc");
            }
            let text = format!("tailor does not clone for {target}, so it is built as by cargo");
            Message::warning(text).print(false);
        }
        if !self.targets.iter().any(|target| session::architecture(target).is_some()) {
            return Ok(());
        }
        toolchain::LLD.find()?;
        if self.session.has_passes {
            return Ok(());
        }
        let Rustc { release, llvm, .. } = rustc;
        let cause = format!(
            "rustc {release} uses LLVM {llvm}, whose bitcode tailor's LLVM {BUILT_VERSION} cannot read"
        );
        let older = format!(
            "a toolchain on LLVM {} or older, for instance: cargo +1.95 tailor build",
            major(BUILT_VERSION)
        );
        if let Some(flag) = fp_flag {
            bail!("{flag} needs tailor's passes, but {cause}\nUse {older}");
        }
        ensure!(
            options.reparse.is_on(),
            "{cause}\nPass -fclone-reparse, which works with any rustc, or use {older}"
        );
        Ok(())
    }

    /// Cargo and its subcommand, with all that we add to the user's arguments.
    pub fn cargo(&self, session: &Session, folders: &Folders) -> Result<Command> {
        let mut cargo = Command::new(&self.cargo);
        cargo.env("CARGO", &self.cargo);
        if self.arguments.subcommand != "clean" {
            self.set_variables(&mut cargo, session)?;
        }
        nesting::note_changes(&mut cargo, None)?;
        // A variable would reach a cargo that a build script runs, which would then wait for our lock.
        cargo.args(&self.arguments.before).arg(&self.arguments.subcommand);
        cargo.arg("--target-dir").arg(&folders.target);
        if self.config.has_build_folder() {
            let folder = toml::Value::from(folders.build.display().to_string());
            cargo.arg("--config").arg(format!("build.build-dir={folder}"));
        }
        if self.adds_target {
            cargo.args(["--target", &session.host]);
        }
        Ok(cargo)
    }

    /// An external subcommand. It is to run us as its cargo, but is served as well as can be if it does not.
    pub fn tool(&self, program: &Path) -> Result<Command> {
        let mut tool = Command::new(program);
        self.set_variables(&mut tool, &self.session)?;
        tool.env("CARGO", env::current_exe()?).env("CARGO_TARGET_DIR", &self.folders.target);
        tool.envs(self.adds_target.then_some(("CARGO_BUILD_TARGET", &self.session.host)));
        let flags = self.arguments.ours();
        nesting::note_changes(&mut tool, Some(nesting::Tool { cargo: self.cargo.clone(), flags }))?;
        tool.arg(&self.arguments.subcommand);
        Ok(tool)
    }

    fn set_variables(&self, command: &mut Command, session: &Session) -> Result<()> {
        let link = |name| link_to_self(self.folders.build.join(".bin").join(name));
        command.env("RUSTC_WRAPPER", link(RUSTC_LINK)?).env("RUSTDOC", link(RUSTDOC_LINK)?);
        command.envs(session.variables()?);
        command.env_remove(IN_BUILD_SCRIPT).env_remove(nesting::TOOLS_FOLDER);
        self.stage.iter().for_each(|stage| stage.impose(command));

        // The `cc` crate watches its variables, so the fingerprint rebuilds its objects too.
        let mut flags = self.c_flags.clone();
        flags.push(format!("-D{FINGERPRINT}={}", session.fingerprint));
        // C that is the same at every level must not differ by where it was built.
        let map = format!(
            "-ffile-prefix-map={}={}",
            session.folder.display(),
            self.session.folder.display()
        );
        flags.extend(
            Some(map).filter(|it| session.folder != self.session.folder && !it.contains(' ')),
        );
        let mut served = self.targets.iter().filter(|it| session::architecture(it).is_some());
        served.try_for_each(|target| c_compilers::choose(command, &self.config, target, &flags))
    }
}

struct Rustc {
    host: String,
    release: String,
    llvm: String,
}

impl Rustc {
    fn find(config: &Config) -> Result<Self> {
        let rustc = config.program("rustc").unwrap_or("rustc".into());
        let done = Command::new(&rustc).arg("-vV").output();
        let done = done.with_context(|| format!("cannot run {}", rustc.display()))?;
        let text = String::from_utf8_lossy(&done.stdout);
        let field = |name| {
            let value = text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
            let stderr = String::from_utf8_lossy(&done.stderr);
            let missing =
                || format!("`{} -vV` does not give its {name}\n{stderr}", rustc.display());
            value.map(str::to_owned).with_context(missing)
        };
        Ok(Self { host: field("host")?, release: field("release")?, llvm: field("LLVM version")? })
    }

    fn has_readable_bitcode(&self) -> bool {
        let number = |version| major(version).parse::<u32>().ok();
        number(&self.llvm).is_some_and(|theirs| Some(theirs) <= number(BUILT_VERSION))
    }
}

/// Names a folder after this process, and removes those of the processes that have ended.
fn new_cache(build: &Path) -> PathBuf {
    let all = build.join(".lto-runs");
    for old in fs::read_dir(&all).into_iter().flatten().flatten() {
        let owner = Path::new("/proc").join(old.file_name());
        if !owner.exists() || old.file_name() == *std::process::id().to_string() {
            _ = fs::remove_dir_all(old.path());
        }
    }
    all.join(std::process::id().to_string())
}

/// As in cargo, a negative number counts down from the CPUs.
fn jobs(arguments: &Arguments, config: &Config) -> usize {
    let all = std::thread::available_parallelism().map_or(1, NonZero::get);
    let given = arguments.value("--jobs").or(arguments.value("-j")).map(String::from);
    match given.or_else(|| config.jobs()).and_then(|text| text.parse::<isize>().ok()) {
        Some(fewer @ ..0) => all.saturating_add_signed(fewer).max(1),
        Some(count) => count.unsigned_abs().max(1),
        None => all,
    }
}
