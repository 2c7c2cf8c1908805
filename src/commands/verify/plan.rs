//! Decides which levels run, and how.

use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::emulation::{Emulator, Program};
use super::{Arguments, targets};
use crate::host::Host;
use crate::locate;

/// One way to run the command.
#[derive(Clone)]
pub struct Setting {
    pub name: String,
    /// The value of `TAILOR_CPU`.
    pub cap: Option<String>,
    /// The CPU that qemu emulates, or none for this one.
    pub model: Option<String>,
    pub is_oldest_cpu: bool,
    /// glibc is told not to pick its own code by CPU.
    pub has_plain_libc: bool,
}

impl Setting {
    fn new(name: &str, cap: Option<String>, model: Option<&str>) -> Self {
        let (name, model) = (name.to_owned(), model.map(str::to_owned));
        Self { name, cap, model, is_oldest_cpu: false, has_plain_libc: false }
    }

    pub fn is_native(&self) -> bool {
        self.model.is_none()
    }
}

#[derive(Serialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

impl Skipped {
    pub fn new(name: &str, reason: &str) -> Self {
        Self { name: name.to_owned(), reason: reason.to_owned() }
    }
}

pub struct Plan {
    /// The first is the baseline.
    pub settings: Vec<Setting>,
    pub skipped: Vec<Skipped>,
    pub emulator: Option<Emulator>,
}

impl Plan {
    pub fn new(arguments: &Arguments) -> Result<Self> {
        let host =
            Host::detect().context("tailor has no levels for this machine's architecture")?;
        let name = Path::new(&arguments.command[0]);
        let path = locate(name).with_context(|| format!("cannot find {}", name.display()))?;
        let program = Program::read(path.clone(), host.arch)?;
        let (arch, is_foreign) = (program.arch, program.is_foreign);
        let emulator = if arguments.no_qemu {
            Err(anyhow::anyhow!("--no-qemu is given"))
        } else {
            Emulator::new(program, arguments.qemu_cpu.as_deref())
        };

        let (model, features) = match &emulator {
            Ok(emulator) if is_foreign => (Some(emulator.newest), emulator.newest_features()),
            Err(cause) if is_foreign => {
                bail!("{} is for {}, and {cause}", name.display(), arch.name)
            }
            _ if arch.name == host.arch.name => (None, host.features),
            _ => (None, arch.set_of(host.arch.names(host.features))),
        };
        let (mut settings, mut skipped) = (Vec::new(), Vec::new());
        let files = [path].into_iter().chain(arguments.command[1..].iter().map(Into::into));
        let targets = match &arguments.levels[..] {
            [] => targets::usual(arch, files),
            named => targets::named(arch, named)?,
        };
        for (name, needs) in &targets {
            let lacking: Vec<_> = arch.names(*needs - features).collect();
            if lacking.is_empty() {
                settings.push(Setting::new(
                    name,
                    Some(arch.spell(*needs).replace(',', "+")),
                    model,
                ));
            } else {
                let cpu = if is_foreign { "qemu" } else { "this CPU" };
                skipped.push(Skipped::new(name, &format!("{cpu} lacks {}", lacking.join(", "))));
            }
        }
        if let ([], [first, ..]) = (&settings[..], &skipped[..]) {
            bail!("cannot run {}: {}", first.name, first.reason);
        }
        // The command may load clones for features that no cap has named.
        if arguments.levels.is_empty() {
            settings.push(Setting::new("uncapped", None, model));
        }
        match &emulator {
            Ok(emulator) => settings.push(Setting {
                is_oldest_cpu: true,
                ..Setting::new(OLDEST, None, Some(&emulator.oldest))
            }),
            Err(cause) if arguments.qemu_cpu.is_some() => bail!("{cause:#}"),
            Err(cause) => skipped.push(Skipped::new(OLDEST, &format!("{cause:#}"))),
        }
        Ok(Self { settings, skipped, emulator: emulator.ok() })
    }
}

const OLDEST: &str = "oldest CPU (qemu)";
