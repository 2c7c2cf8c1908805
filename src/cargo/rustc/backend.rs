//! Turns rustc's bitcode into objects: lld runs ThinLTO over it, with tailor's passes.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tailor_model::arch::Architecture;
use tailor_model::options::{self, SIZE_FLAG};

use super::unit::Unit;
use crate::cargo::inputs::Member;
use crate::cargo::messages::{Level, Message};
use crate::cargo::session::Session;
use crate::driver::response;
use crate::{plugins, toolchain};

/// What rustc would tell its own LLVM, and bitcode does not hold.
#[derive(Serialize, Deserialize)]
pub struct Backend {
    arguments: Vec<String>,
    flags: Vec<String>,
    /// The folder for split debug information.
    split: Option<PathBuf>,
    /// For modules that are likely to be finished again.
    cache: Option<PathBuf>,
    scratch: PathBuf,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Link,
    Rlib,
    Staticlib,
}

impl Backend {
    /// `scratch` lasts as long as the unit's compile.
    pub fn of(unit: &Unit, session: &Session, arch: &Architecture, scratch: &Path) -> Result<Self> {
        let (options, mut flags) = (session.options()?, session.flags.clone());
        let (level, size) = match unit.opt_level() {
            level @ ("1" | "3") => (level, 0),
            "s" => ("2", 1),
            "z" => ("2", 2),
            _ => ("2", 0),
        };
        flags.push(format!("{SIZE_FLAG}={size}"));

        let mut llvm = vec!["-trap-unreachable".to_owned(), "-generate-arange-section".to_owned()];
        llvm.extend(unit.value("-Ctarget-cpu").map(|cpu| format!("-mcpu={cpu}")));
        llvm.push(format!("-mattr={}", features(unit, arch)));
        let wants_small = size > 0 && options.clone.is_none();
        for kind in ["loops", "slp"] {
            if wants_small || unit.is_on(&format!("-Cno-vectorize-{kind}")) {
                llvm.push(format!("-vectorize-{kind}=false"));
            }
        }
        let remarks = remarks(unit, session);
        let is_watched = !remarks.is_empty() || !options.hotspots.is_empty();
        llvm.extend(remarks);
        llvm.extend(unit.values("-Cllvm-args").flat_map(str::split_whitespace).map(Into::into));

        let mut arguments =
            vec![format!("--lto-O{level}"), format!("--thinlto-jobs={}", session.jobs)];
        arguments.extend(llvm.into_iter().map(|option| format!("--mllvm={option}")));
        let has_debug_info =
            unit.value("-Cdebuginfo").is_some_and(|it| !["0", "none"].contains(&it));
        let split = has_debug_info && unit.is_on("-Csplit-debuginfo");
        let split = split.then(|| std::path::absolute(unit.output("", "dwo.d"))).transpose()?;
        // A module from the cache gives no diagnostic and no split debug information.
        let folder = if unit.value("-Cincremental").is_some() && !is_watched {
            Some(session.folder.clone())
        } else if unit.is_on("-Clto") && !is_watched {
            Some(session.cache.clone())
        } else {
            unit.items("--crate-type").nth(1).map(|_| scratch.to_owned())
        };
        // The cache's keys leave out tailor, its flags and LLVM's options.
        let key = format!("{:?} {flags:?} {}", &arguments[2..], session.fingerprint);
        let name = format!(".lto-{:016x}", tailor_model::stable_hash(key.into_bytes()));
        let cache = folder.filter(|_| split.is_none()).map(|folder| folder.join(name));
        Ok(Self { arguments, flags, split, cache, scratch: scratch.to_owned() })
    }

    /// Replaces each member that is bitcode. They are optimized together, and keep all their symbols.
    /// One that has gone into another is left empty.
    pub fn finish<'a>(
        &self,
        members: impl IntoIterator<Item = &'a mut Member>,
        purpose: Purpose,
        messages: &mut Vec<Message>,
    ) -> Result<()> {
        let members: Vec<_> = members.into_iter().filter(|member| member.is_bitcode()).collect();
        if members.is_empty() {
            return Ok(());
        }
        let scratch = tempfile::tempdir_in(&self.scratch)?;
        let mut inputs = Vec::new();
        for (index, member) in members.iter().enumerate() {
            inputs.push(scratch.path().join(format!("{index}.bc")).into_os_string());
            fs::write(&inputs[index], &member.data)?;
        }
        let list = scratch.path().join("inputs");
        fs::write(&list, response::join(&inputs))?;

        // It runs in rustc's folder, from which assembly names the files that it includes.
        let mut lld = Command::new(toolchain::LLD.find()?);
        lld.args(["-r", "--save-temps=prelink", "--allow-multiple-definition", "-o"]);
        lld.arg(scratch.path().join("all"));
        lld.arg("--load-pass-plugin").arg(plugins::PASSES.path()?);
        if let Some(folder) =
            self.split.as_ref().map(|folder| folder.join((purpose as u8).to_string()))
        {
            _ = fs::remove_dir_all(&folder);
            lld.arg(format!("--plugin-opt=dwo_dir={}", folder.display()));
        }
        // With a cache, lld gives only the linked object. A C program is to take just the members that it needs.
        let cache = self.cache.as_ref().filter(|_| purpose != Purpose::Staticlib);
        lld.args(cache.map(|folder| format!("--thinlto-cache-dir={}", folder.display())));
        lld.args(&self.arguments).arg(format!("@{}", list.display()));
        lld.env(options::VARIABLE, crate::cargo::session::options(&self.flags)?.encode());
        let done = lld.output().context("cannot run lld")?;
        let printed = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        let said = Message::all_from_lld(&printed);
        let is_explained = said.iter().any(|message| message.level == Level::Error);
        ensure!(done.status.success() || is_explained, "lld ended with {}\n{printed}", done.status);
        messages.extend(said);
        ensure!(done.status.success(), "tailor could not finish this crate's code");

        // Modules without a summary, such as C's under `-flto`, come out as one object.
        let read =
            |name: &str| fs::read(scratch.path().join(name)).ok().filter(|it| !it.is_empty());
        let mut joint = read(if cache.is_some() { "all" } else { "all.lto.o" });
        let has_joint = joint.is_some();
        for (index, member) in members.into_iter().enumerate() {
            let own = cache.is_none().then(|| read(&format!("all.lto.{index}.o"))).flatten();
            ensure!(own.is_some() || has_joint, "lld made no object of {}", member.name);
            member.data = own.or_else(|| joint.take()).unwrap_or_default();
        }
        Ok(())
    }
}

/// For assembly outside functions, and for the code that the passes add.
fn features(unit: &Unit, arch: &Architecture) -> String {
    let own = arch.names(arch.level_features(0)).map(|name| format!("+{name}"));
    let given = unit.items("-Ctarget-feature").filter_map(|item| {
        let (sign, name) = item.split_at_checked(1)?;
        let name = tailor_model::rust::llvm_feature(arch, name);
        arch.feature(name).map(|_| format!("{sign}{name}"))
    });
    own.chain(given).collect::<Vec<_>>().join(",")
}

/// LLVM's options for `-Rpass` and its kin, and for rustc's `-Cremark`.
fn remarks(unit: &Unit, session: &Session) -> Vec<String> {
    let rusts = unit.values("-Cremark").flat_map(str::split_whitespace);
    let rusts: Vec<_> = rusts.map(|pass| if pass == "all" { ".*" } else { pass }).collect();
    let option = |kind: &str| {
        let flag = format!("-Rpass{kind}=");
        let ours = session.remarks.iter().filter_map(|given| given.strip_prefix(&flag));
        let patterns: Vec<_> = ours.chain(rusts.iter().copied()).collect();
        (!patterns.is_empty()).then(|| format!("-pass-remarks{kind}={}", patterns.join("|")))
    };
    ["", "-missed", "-analysis"].into_iter().filter_map(option).collect()
}
