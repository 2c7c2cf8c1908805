//! Runs a command under qemu.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use object::{Architecture as Machine, Object, ObjectSymbol, ReadCache};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;

use super::follower::Follower;
use super::sightings::is_under_test;
use crate::locate;

/// These run-time libraries map more memory than qemu can track.
const SANITIZERS: [&str; 3] = ["__asan_init", "__msan_init", "__tsan_init"];

struct Qemu {
    machine: Machine,
    arch: &'static str,
    /// As in `qemu-NAME` and `/usr/NAME-linux-gnu`.
    name: &'static str,
    oldest: &'static str,
    newest: &'static str,
    /// Features that are in no level, and that the newest CPU has had since qemu 7.2.
    extras: &'static [&'static str],
}

const QEMUS: [Qemu; 4] = [
    Qemu {
        machine: Machine::X86_64,
        arch: "x86-64",
        name: "x86_64",
        oldest: "qemu64,-pni,-cx16,-lahf-lm",
        newest: "max",
        extras: &["aes", "pclmul"],
    },
    Qemu {
        machine: Machine::I386,
        arch: "i386",
        name: "i386",
        oldest: "qemu32,-pni",
        newest: "max",
        extras: &[],
    },
    Qemu {
        machine: Machine::Aarch64,
        arch: "aarch64",
        name: "aarch64",
        oldest: "cortex-a53",
        newest: "max",
        extras: &["i8mm", "bf16", "fp16fml", "aes", "sha2", "sha3"],
    },
    Qemu {
        machine: Machine::Riscv64,
        arch: "riscv64",
        name: "riscv64",
        oldest: "sifive-u54",
        newest: "max",
        extras: &[],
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
        let data = File::open(&path).ok().map(ReadCache::new);
        let Some(Ok(file)) = data.as_ref().map(object::File::parse) else {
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
    follower: Option<Follower>,
    pub oldest: String,
    pub newest: &'static str,
    extras: &'static [&'static str],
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
        let model = oldest.unwrap_or(kind.oldest);
        if is_hosts {
            // Neither an unknown model nor a limit on memory is the program's fault.
            let probe = Command::new(&qemu).args(["-cpu", model, "/bin/true"]).output()?;
            let complaint = String::from_utf8_lossy(&probe.stderr);
            let cause = complaint.lines().last().map_or(probe.status.to_string(), str::to_owned);
            ensure!(probe.status.success(), "{name} cannot run the CPU model '{model}': {cause}");
        }
        Ok(Self {
            program,
            qemu: std::fs::canonicalize(qemu)?,
            root,
            follower: is_hosts.then(Follower::build).transpose()?,
            oldest: model.to_owned(),
            newest: kind.newest,
            extras: kind.extras,
        })
    }

    /// What qemu's best CPU is known to have. It lacks AVX-512.
    pub fn newest_features(&self) -> FeatureSet {
        let arch = self.program.arch;
        arch.level_features(arch.level("x86-64-v3").unwrap_or(arch.levels.len() - 1))
            | arch.set_of(self.extras.iter().copied())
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
        if let Some(follower) = &self.follower {
            follower.attach(&mut command, &self.qemu, model);
        }
        command
    }

    /// Says whether the runs so far must be repeated, because more programs will now be emulated.
    pub fn widen(&self) -> Result<bool> {
        self.follower.as_ref().map_or(Ok(false), Follower::widen)
    }

    /// What the runs so far have tested.
    pub fn coverage(&self) -> Result<Coverage> {
        let mut seen =
            self.follower.as_ref().map(Follower::sightings).transpose()?.unwrap_or_default();
        let own = self.program.path.canonicalize().unwrap_or_else(|_| self.program.path.clone());
        // A tool of the system's that starts nothing can only be meant itself.
        if self.program.is_emulated && (is_under_test(&own) || !seen.has_children) {
            seen.emulated.insert(own);
        }
        Ok(Coverage {
            has_used_qemu: self.program.is_emulated || !seen.emulated.is_empty(),
            emulated: names(&seen.emulated),
            native: names(seen.native_hosts.union(&seen.unseen)),
        })
    }
}

/// The programs that hold code under test, by where they ran.
pub struct Coverage {
    /// If so, a difference counts, whatever else ran natively.
    pub has_used_qemu: bool,
    pub emulated: Vec<String>,
    native: Vec<String>,
}

impl Coverage {
    /// Why agreement would prove nothing.
    pub fn gap(&self) -> Option<String> {
        if !self.native.is_empty() {
            return Some(format!(
                "qemu cannot follow into a program that is static, sanitized or started with a cleared environment: {}",
                self.native.join(", ")
            ));
        }
        self.emulated.is_empty().then(|| "the command started only the system's programs".into())
    }
}

fn names<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Vec<String> {
    let names = paths.into_iter().filter_map(|path| path.file_name());
    Vec::from_iter(names.map(|name| name.display().to_string()).collect::<BTreeSet<_>>())
}
