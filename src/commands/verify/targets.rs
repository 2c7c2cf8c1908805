//! The levels and other targets to run, each with its features.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;
use tailor_model::suggestion;

use super::sightings::has_records;
use crate::records;

type Target = (String, FeatureSet);

/// Every level, and then each other target that these files, or the first one's libraries, have a clone for.
pub fn usual(arch: &Architecture, files: impl Iterator<Item = PathBuf>) -> Vec<Target> {
    let levels = arch.caps().take(arch.levels.len());
    let mut all: Vec<_> = levels.map(|(name, features)| (name.to_owned(), features)).collect();
    let mut files: Vec<_> = files.collect();
    files.extend(libraries(&files[0]));
    let readable = files.iter().filter(|file| file.is_file() && has_records(file));
    let members = readable.flat_map(|file| records::members(file)).flatten();
    for (record, _) in members.flat_map(|member| member.records) {
        let needs = arch.read(&record.needs).filter(|_| record.architecture == arch.name);
        let needs = needs.map(|needs| needs | arch.level_features(0));
        let is_new = |needs: &FeatureSet| all.iter().all(|(_, known)| known != needs);
        all.extend(needs.filter(is_new).map(|needs| (record.target, needs)));
    }
    all
}

/// What the loader would give a program. It says nothing for a script, or a static or foreign program.
fn libraries(program: &Path) -> Vec<PathBuf> {
    let listing = Command::new("ldd").arg("--").arg(program).output().map(|done| done.stdout);
    let path = |line: &str| Some(line.rsplit_once(" (0x")?.0.rsplit("=> ").next()?.trim().into());
    String::from_utf8_lossy(&listing.unwrap_or_default()).lines().filter_map(path).collect()
}

pub fn named(arch: &Architecture, names: &[String]) -> Result<Vec<Target>> {
    for part in names.iter().flat_map(|name| name.split('+')) {
        if arch.named_by(part).is_none() {
            let levels: Vec<_> = arch.levels.iter().map(|level| level.name).collect();
            let hint = suggestion(part, arch.caps().map(|(name, _)| name));
            bail!(
                "unknown level '{part}': expected a feature or one of {}{hint}",
                levels.join(", ")
            );
        }
    }
    let all = arch.set_of(arch.features.iter().map(|feature| feature.name));
    Ok(names.iter().map(|name| (name.clone(), arch.capped(all, name))).collect())
}
