//! The targets that get a copy, and how rustc is told of them.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use tailor_model::arch::{Architecture, Isa};
use tailor_model::features::FeatureSet;
use tailor_model::options::{self, Options};
use tailor_model::rust::rust_feature;
use tailor_model::target::{CAUTIOUS_TUNINGS, DEFAULT, suffix};

use crate::cargo::session;
use crate::{plugins, records, toolchain};

#[derive(Clone, Serialize, Deserialize)]
pub struct Level {
    /// A level, or a target of `-fclone-targets`.
    pub name: String,
    /// As `Architecture::spell` writes them.
    pub needs: String,
    /// The levels above it that have no copy, for which its code is cloned.
    pub clones: Vec<String>,
}

impl Level {
    pub fn suffix(&self) -> String {
        suffix(&self.name)
    }

    pub fn features(&self, arch: &Architecture) -> FeatureSet {
        arch.read(&self.needs).unwrap_or_default()
    }

    /// These go before the user's, so that a CPU or a removed feature there still counts.
    pub fn rustc_flags(&self, arch: &Architecture) -> Vec<String> {
        let features = self.features(arch);
        let added = arch.names(features - arch.level_features(0));
        let mut list: Vec<_> = added.map(|name| format!("+{}", rust_feature(arch, name))).collect();
        let mut flags = Vec::new();
        // Elsewhere, a CPU that stands for a level's tuning has features beyond it.
        if arch.isa == Isa::X86_64 {
            let level = &arch.levels[arch.level_of(features | arch.level_features(0)).unwrap_or(0)];
            flags.extend(arch.level(level.tune).map(|_| format!("-Ctarget-cpu={}", level.tune)));
            list.extend(CAUTIOUS_TUNINGS.map(|name| format!("+{name}")));
            list.push(format!("{}prefer-256-bit", if level.vector_bits > 256 { '-' } else { '+' }));
        }
        flags.push(format!("-Ctarget-feature={}", list.join(",")));
        flags
    }
}

/// In rising order, and the levels for which the baseline's code is cloned. As in C, a level at which
/// few CPUs stop gets a copy only if it is listed.
pub fn levels(
    options: &Options,
    target: &str,
    arch: &Architecture,
) -> Result<(Vec<Level>, Vec<String>)> {
    if let Some(list) = &options.clone_targets {
        return Ok((resolve(list, target)?, Vec::new()));
    }
    let (mut levels, mut baselines) = (Vec::<Level>::new(), Vec::new());
    for (index, level) in arch.levels.iter().enumerate().skip(1) {
        let (name, needs) = (level.name.to_owned(), arch.spell(arch.level_features(index)));
        match level.is_rare {
            true => levels.last_mut().map_or(&mut baselines, |below| &mut below.clones).push(name),
            false => levels.push(Level { name, needs, clones: Vec::new() }),
        }
    }
    Ok((levels, baselines))
}

/// Only LLVM knows what a name implies, so an empty function is cloned and its records are read.
fn resolve(list: &[String], target: &str) -> Result<Vec<Level>> {
    let scratch = tempfile::tempdir()?;
    let object = scratch.path().join("targets.o");
    let flags = [format!("-fclone-targets={}", list.join(",")), "-fhotspot=f".to_owned()];
    compile("define void @f() {\n  ret void\n}\n", target, &flags, &object)?;
    let mut records: Vec<_> =
        records::members(&object)?.into_iter().flat_map(|it| it.records).collect();
    records.retain(|(record, _)| record.target != DEFAULT);
    records.sort_by_key(|(record, _)| std::cmp::Reverse(record.position));
    let level = |(record, _): (tailor_model::record::Record, _)| Level {
        name: record.target,
        needs: record.needs,
        clones: Vec::new(),
    };
    Ok(records.into_iter().map(level).collect())
}

/// Compiles IR with tailor's passes.
pub fn compile(text: &str, target: &str, flags: &[String], object: &Path) -> Result<()> {
    let source = object.with_extension("ll");
    std::fs::write(&source, text)?;
    let mut clang = Command::new(toolchain::CLANG.find()?);
    clang.args([
        "-c",
        "-O1",
        "-fPIC",
        "-ffunction-sections",
        "-fdata-sections",
        "-Wno-override-module",
    ]);
    clang.arg(format!("--target={}", session::llvm_triple(target)));
    clang.arg(format!("-fpass-plugin={}", plugins::PASSES.path()?.display()));
    clang.env(options::VARIABLE, session::options(flags)?.encode());
    let done = clang.arg(source).arg("-o").arg(object).output().context("cannot run clang")?;
    let said = String::from_utf8_lossy(&done.stderr);
    let first = said.lines().next().unwrap_or_default();
    ensure!(done.status.success(), "{}", first.split_once("error: ").map_or(&*said, |it| it.1));
    Ok(())
}
