//! What `Cargo.toml` says: the target folder, and the `tailor` table of its metadata.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{Metadata, MetadataCommand, Package};
use serde::Deserialize;
use serde_json::Value;
use tailor_model::options::Options;

use super::arguments::Arguments;
use crate::cargo::messages::Message;

pub struct Project {
    pub target_folder: PathBuf,
    /// For all but the final products. It is the same folder unless `build.build-dir` is set.
    pub build_folder: PathBuf,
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
    clone_reparse: Option<bool>,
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
    pub fn find(arguments: &Arguments, cargo: &Path) -> Result<Option<Self>> {
        let manifest = match arguments.value("--path") {
            _ if arguments.subcommand != "install" => {
                arguments.value("--manifest-path").map(PathBuf::from)
            }
            Some(folder) => Some(Path::new(folder).join("Cargo.toml")),
            None => return Ok(None),
        };
        let mut query = MetadataCommand::new();
        if let Some(manifest) = manifest {
            query.manifest_path(manifest);
        }
        if let Some(folder) = &arguments.target_folder {
            query.env("CARGO_TARGET_DIR", folder);
        }
        let repeated = |name: &'static str| {
            arguments
                .values(name)
                .into_iter()
                .flat_map(move |value| [name, value].map(String::from))
        };
        query.other_options(repeated("--config").chain(repeated("-Z")).collect::<Vec<_>>());
        let metadata = match query.cargo_path(cargo).no_deps().exec() {
            // Cargo will explain a missing or broken manifest itself.
            Err(cargo_metadata::Error::CargoMetadata { .. }) => return Ok(None),
            outcome => outcome.context("cannot run cargo")?,
        };

        let root = metadata.workspace_root.join("Cargo.toml");
        let mut flags = flags(&metadata.workspace_metadata, &root)?;
        flags.extend(packages_flags(&selected(&metadata, arguments))?);
        let build_folder = metadata.build_directory.unwrap_or(metadata.target_directory.clone());
        Ok(Some(Self {
            target_folder: metadata.target_directory.into(),
            build_folder: build_folder.into(),
            flags,
        }))
    }
}

/// The workspace's packages that the command is to build.
fn selected<'a>(metadata: &'a Metadata, arguments: &Arguments) -> Vec<&'a Package> {
    let named = [arguments.values("--package"), arguments.values("-p")].concat();
    let targets =
        ["--bin", "--example", "--test", "--bench"].map(|it| arguments.values(it)).concat();
    let defaults = &metadata.workspace_default_members;
    let is_selected = |package: &&Package| {
        let is_among = |specs: &[&str]| specs.iter().any(|spec| is_spec_of(spec, &package.name));
        if arguments.has(&["--workspace", "--all"]) {
            !is_among(&arguments.values("--exclude"))
        } else if named.is_empty() {
            defaults.is_available() && defaults.contains(&package.id)
        } else {
            is_among(&named)
        }
    };
    let has_target = |package: &&Package| {
        let mut names = package.targets.iter().map(|target| &target.name);
        targets.is_empty() || names.any(|name| targets.iter().any(|it| is_match(it, name)))
    };
    metadata.packages.iter().filter(is_selected).filter(has_target).collect()
}

/// Whether a package ID specification, such as `app@0.1` or `path+file:///app#0.1.0`, holds this name.
fn is_spec_of(spec: &str, name: &str) -> bool {
    let (url, rest) = spec.rsplit_once('#').unwrap_or((spec, spec));
    let is_unnamed = rest.starts_with(|c: char| c.is_ascii_digit()) || rest.contains('/');
    let named = if is_unnamed { url.rsplit('/').next() } else { rest.split(['@', ':']).next() };
    named.is_some_and(|pattern| is_match(pattern, name))
}

fn is_match(pattern: &str, name: &str) -> bool {
    glob::Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(name))
}

/// Packages that are built together share their dependencies, and so their flags.
fn packages_flags(packages: &[&Package]) -> Result<Vec<String>> {
    let each = packages.iter().map(|package| flags(&package.metadata, &package.manifest_path));
    let mut each = each.collect::<Result<Vec<_>>>()?;
    if each.iter().all(|flags| *flags == each[0]) {
        return Ok(each.pop().unwrap_or_default());
    }
    for (package, _) in packages.iter().zip(each).filter(|(_, flags)| !flags.is_empty()) {
        let text = format!(
            "{}: metadata.tailor is ignored, because packages with other settings are built too; \
             use `-p {}`, or [workspace.metadata.tailor]",
            package.manifest_path, package.name
        );
        Message::warning(text).print(false);
    }
    Ok(Vec::new())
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
        let switches = [
            ("clone-reparse", settings.clone_reparse),
            ("vector-sums", settings.vector_sums),
            ("correct-libm", settings.correct_libm),
        ];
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
    fn a_package_is_named_in_each_of_cargos_ways() {
        let urls = ["path+file:///x/app", "path+file:///x/app#0.1.0", "file:///x/y#app@0.1.0"];
        for spec in ["app", "app@0.1", "app:0.1.0", "a*"].iter().chain(&urls) {
            assert!(is_spec_of(spec, "app") && !is_spec_of(spec, "y"), "{spec}");
        }
    }

    #[test]
    fn an_empty_list_sets_nothing() {
        let metadata = serde_json::json!({"tailor": {"hotspot": [], "clone-targets": ["avx2"]}});
        assert_eq!(flags(&metadata, "Cargo.toml".into()).unwrap(), ["-fclone-targets=avx2"]);
    }
}
