//! Runs a command under qemu.
//!
//! qemu emulates one program, and the programs which that starts run natively again. So that a
//! test suite's programs are emulated too, a preloaded library restarts each under qemu.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use object::{Architecture as Machine, Object, ObjectSymbol};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;
use tempfile::TempDir;

use crate::{locate, toolchain};

pub const NOTHING_EMULATED: &str =
    "the command started only programs that are static, sanitized or the system's";

/// These run-time libraries map more memory than qemu can track.
const SANITIZERS: [&str; 3] = ["__asan_init", "__msan_init", "__tsan_init"];

struct Qemu {
    machine: Machine,
    arch: &'static str,
    /// As in `qemu-NAME` and `/usr/NAME-linux-gnu`.
    name: &'static str,
    oldest: &'static str,
    newest: &'static str,
}

const QEMUS: [Qemu; 4] = [
    Qemu {
        machine: Machine::X86_64,
        arch: "x86-64",
        name: "x86_64",
        oldest: "qemu64,-pni,-cx16,-lahf-lm",
        newest: "max",
    },
    Qemu {
        machine: Machine::I386,
        arch: "i386",
        name: "i386",
        oldest: "qemu32,-pni",
        newest: "max",
    },
    Qemu {
        machine: Machine::Aarch64,
        arch: "aarch64",
        name: "aarch64",
        oldest: "cortex-a53",
        newest: "max",
    },
    Qemu {
        machine: Machine::Riscv64,
        arch: "riscv64",
        name: "riscv64",
        oldest: "sifive-u54",
        newest: "max",
    },
];

/// The file that a command names.
pub struct Program {
    path: PathBuf,
    pub arch: &'static Architecture,
    /// This CPU cannot run it.
    pub is_foreign: bool,
    /// It is machine code that qemu can be started on, and not a script.
    is_emulated: bool,
    is_sanitized: bool,
}

impl Program {
    pub fn read(path: PathBuf, host: &'static Architecture) -> Result<Self> {
        // A file may be executable and not readable.
        let data = std::fs::read(&path).unwrap_or_default();
        let Ok(file) = object::File::parse(&*data) else {
            return Ok(Self {
                path,
                arch: host,
                is_foreign: false,
                is_emulated: false,
                is_sanitized: false,
            });
        };
        let qemu = QEMUS.iter().find(|qemu| qemu.machine == file.architecture());
        let Some(arch) = qemu.and_then(|qemu| Architecture::named(qemu.arch)) else {
            bail!(
                "{} is for {:?}, where tailor has no levels",
                path.display(),
                file.architecture()
            );
        };
        let is_foreign = arch.name != host.name && (arch.name, host.name) != ("i386", "x86-64");
        let mut names = file.dynamic_symbols().filter_map(|symbol| symbol.name().ok());
        let is_sanitized = names.any(|name| SANITIZERS.contains(&name));
        Ok(Self { path, arch, is_foreign, is_emulated: true, is_sanitized })
    }
}

pub struct Emulator {
    program: Program,
    qemu: PathBuf,
    /// Where a foreign program's libraries are.
    root: Option<PathBuf>,
    /// Holds the library that follows a command into the programs it starts, and its log.
    follower: Option<TempDir>,
    pub oldest: String,
    pub newest: &'static str,
}

impl Emulator {
    /// An error says why qemu cannot be used.
    pub fn new(program: Program, oldest: Option<&str>) -> Result<Self> {
        ensure!(!program.is_sanitized, "qemu cannot run a program with this sanitizer");
        let kind = QEMUS.iter().find(|qemu| qemu.arch == program.arch.name);
        let kind = kind.context("qemu is not set up for this architecture")?;
        let name = format!("qemu-{}", kind.name);
        let qemu = locate(Path::new(&name))
            .with_context(|| format!("{name} is not installed (Debian: qemu-user)"))?;
        let root = Some(PathBuf::from(format!("/usr/{}-linux-gnu", kind.name))).filter(|root| {
            program.is_foreign && root.exists() && std::env::var_os("QEMU_LD_PREFIX").is_none()
        });
        let is_hosts = kind.name == std::env::consts::ARCH;
        if let Some(model) = oldest.filter(|_| is_hosts) {
            // qemu checks the model before it looks at the program.
            let probe = Command::new(&qemu).args(["-cpu", model, "/bin/true"]).output()?;
            ensure!(probe.status.success(), "{name} cannot run the CPU model '{model}'");
        }
        Ok(Self {
            program,
            qemu: std::fs::canonicalize(qemu)?,
            root,
            follower: is_hosts.then(build_follower).transpose()?,
            oldest: oldest.unwrap_or(kind.oldest).to_owned(),
            newest: kind.newest,
        })
    }

    /// What qemu's best CPU has: everything but AVX-512.
    pub fn newest_features(&self) -> FeatureSet {
        let arch = self.program.arch;
        arch.level_features(arch.level("x86-64-v3").unwrap_or(arch.levels.len() - 1))
    }

    /// A command line, on an emulated CPU.
    pub fn command(&self, model: &str, line: &[OsString]) -> Command {
        let mut command = if self.program.is_emulated {
            let mut qemu = Command::new(&self.qemu);
            qemu.args(["-cpu", model, "-0"]).arg(&line[0]).arg(&self.program.path);
            qemu.envs(self.root.iter().map(|root| ("QEMU_LD_PREFIX", root)));
            qemu
        } else {
            Command::new(&line[0])
        };
        command.args(&line[1..]);
        if let Some(folder) = self.follower.as_ref().map(TempDir::path) {
            let mut preloaded = folder.join(LIBRARY).into_os_string();
            preloaded.push(":");
            preloaded.push(std::env::var_os("LD_PRELOAD").unwrap_or_default());
            command.env("LD_PRELOAD", preloaded).env("TAILOR_QEMU", &self.qemu);
            command.env("TAILOR_QEMU_CPU", model).env("TAILOR_QEMU_LOG", folder.join(LOG));
        }
        command
    }

    /// The programs that have been emulated so far.
    pub fn programs(&self) -> BTreeSet<String> {
        let log = self.follower.iter().flat_map(|folder| std::fs::read(folder.path().join(LOG)));
        let log = String::from_utf8_lossy(&log.flatten().collect::<Vec<_>>()).into_owned();
        let own = self.program.is_emulated.then_some(self.program.path.as_path());
        let names = log.lines().map(Path::new).chain(own).filter_map(Path::file_name);
        names.map(|name| name.display().to_string()).collect()
    }
}

const LIBRARY: &str = "follow.so";
const LOG: &str = "emulated";

fn build_follower() -> Result<TempDir> {
    // LD_PRELOAD has no way to quote these.
    let is_plain = |folder: &PathBuf| !folder.to_string_lossy().contains([' ', ':']);
    let base = Some(std::env::temp_dir()).filter(is_plain).unwrap_or_else(|| "/tmp".into());
    let folder = TempDir::new_in(base).context("cannot make a temporary folder")?;
    std::fs::write(folder.path().join("follow.c"), include_str!("follow.c"))?;
    let built = Command::new(toolchain::CLANG.find()?)
        .args(["-shared", "-fPIC", "-Wl,-z,initfirst", "follow.c", "-o", LIBRARY])
        .current_dir(folder.path())
        .output()?;
    ensure!(built.status.success(), "clang failed: {}", String::from_utf8_lossy(&built.stderr));
    Ok(folder)
}
