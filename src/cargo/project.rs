//! What `Cargo.toml` says: the target folder, and the `tailor` table of its metadata.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{MetadataCommand, Package};
use serde::Deserialize;
use serde_json::Value;
use tailor_model::options::Options;

use super::Arguments;

pub struct Project {
    pub target_folder: PathBuf,
    pub flags: Vec<String>,
}

/// `[package.metadata.tailor]` or `[workspace.metadata.tailor]`. Each key is a flag's name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    clone: Option<String>,
    clone_targets: Option<List>,
    #[serde(alias = "hotspots")]
    hotspot: Option<List>,
    vector_sums: Option<bool>,
    correct_libm: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a string or a list of strings")]
enum List {
    Joined(String),
    Apart(Vec<String>),
}

impl Project {
    /// The project that cargo will build, unless it has none here or will fetch it.
    pub fn find(arguments: &Arguments) -> Result<Option<Self>> {
        let manifest = match arguments.value("--path") {
            Some(folder) => Some(Path::new(folder).join("Cargo.toml")),
            None if arguments.subcommand == "install" => return Ok(None),
            None => arguments.value("--manifest-path").map(PathBuf::from),
        };
        let mut cargo = MetadataCommand::new();
        if let Some(manifest) = manifest {
            cargo.manifest_path(manifest);
        }
        let metadata = match cargo.no_deps().exec() {
            // Cargo will explain a missing or broken manifest itself.
            Err(cargo_metadata::Error::CargoMetadata { .. }) => return Ok(None),
            outcome => outcome.context("cannot run cargo")?,
        };

        let root = metadata.workspace_root.join("Cargo.toml");
        let mut flags = flags(&metadata.workspace_metadata, &root)?;
        let named =
            arguments.value("--package").or(arguments.value("-p")).and_then(|name| name.to_str());
        let defaults = &metadata.workspace_default_members;
        let is_built = |package: &&Package| match named {
            Some(name) => package.name == name,
            None => defaults.is_available() && defaults[..] == [package.id.clone()],
        };
        if let Some(package) = metadata.packages.iter().find(is_built) {
            flags.extend(self::flags(&package.metadata, &package.manifest_path)?);
        }
        Ok(Some(Self { target_folder: metadata.target_directory.into(), flags }))
    }
}

/// The flags that a workspace's or a package's metadata stands for.
fn flags(metadata: &Value, manifest: &Utf8Path) -> Result<Vec<String>> {
    let read = || -> Result<_> {
        let Some(settings) = Option::<Settings>::deserialize(&metadata["tailor"])? else {
            return Ok(Vec::new());
        };
        let joined = |list| match list {
            List::Joined(text) => Some(text),
            List::Apart(items) => (!items.is_empty()).then(|| items.join(",")),
        };
        let values = [
            ("clone", settings.clone),
            ("clone-targets", settings.clone_targets.and_then(joined)),
            ("hotspot", settings.hotspot.and_then(joined)),
        ];
        let switches =
            [("vector-sums", settings.vector_sums), ("correct-libm", settings.correct_libm)];
        let switch = |(name, is_on): (_, Option<bool>)| {
            Some(format!("-f{}{name}", if is_on? { "" } else { "no-" }))
        };
        let flags: Vec<_> = values
            .into_iter()
            .filter_map(|(name, value)| Some(format!("-f{name}={}", value?)))
            .chain(switches.into_iter().filter_map(switch))
            .collect();
        flags
            .iter()
            .try_for_each(|flag| Options::default().accept(flag).map(drop))
            .map_err(Error::msg)?;
        Ok(flags)
    };
    read().with_context(|| format!("{manifest}: in metadata.tailor"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_list_sets_nothing() {
        let metadata = serde_json::json!({"tailor": {"hotspot": [], "clone-targets": ["avx2"]}});
        assert_eq!(flags(&metadata, "Cargo.toml".into()).unwrap(), ["-fclone-targets=avx2"]);
    }
}
