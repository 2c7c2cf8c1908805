//! The few keys of cargo's configuration that tailor must know, from files, the environment and `--config`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use cargo_config2::{ResolveOptions, Walk};
use toml::{Table, Value};

use super::arguments::Arguments;

/// Cargo refuses a circle of files that include one another, so this only ends the search.
const MAX_DEPTH: usize = 32;

struct Layer {
    table: Table,
    /// What its relative paths start from.
    root: PathBuf,
}

pub struct Config {
    /// Each from the highest rank down. The environment ranks between the two.
    given: Vec<Layer>,
    files: Vec<Layer>,
    start: PathBuf,
}

impl Config {
    /// What cannot be read is left out, since cargo will explain it.
    pub fn load(arguments: &Arguments) -> Result<Self> {
        let here = env::current_dir().context("cannot find the current folder")?;
        let start = match arguments.value("--path") {
            _ if arguments.subcommand != "install" => Some(here.clone()),
            Some(folder) => Some(here.join(folder)),
            None => home().map(|home| here.join(home)),
        };
        let start = start.unwrap_or_else(|| here.clone());
        let mut given = Vec::new();
        for text in arguments.values("--config").into_iter().rev() {
            match Path::new(text).exists() {
                true => given.extend(read(&here.join(text), 0)),
                false => {
                    given.extend(text.parse().map(|table| Layer { table, root: here.clone() }))
                }
            }
        }
        let files = Walk::new(&start).flat_map(|path| read(&path, 0)).collect();
        Ok(Self { given, files, start })
    }

    fn get(&self, key: &[&str]) -> Option<(Value, &Path)> {
        let name = format!("CARGO_{}", key.join("_").replace('-', "_").to_uppercase());
        let from_variable = || Some((Value::String(env::var(name).ok()?), Path::new("")));
        find(&self.given, key).or_else(from_variable).or_else(|| find(&self.files, key))
    }

    fn words(&self, key: &[&str]) -> Option<Vec<String>> {
        Some(words(&self.get(key)?.0))
    }

    pub fn alias(&self, name: &str) -> Option<Vec<String>> {
        self.words(&["alias", name])
    }

    pub fn targets(&self) -> Vec<String> {
        self.words(&["build", "target"]).unwrap_or_default()
    }

    pub fn jobs(&self) -> Option<String> {
        let (value, _) = self.get(&["build", "jobs"])?;
        Some(value.as_str().map_or_else(|| value.to_string(), str::to_owned))
    }

    pub fn target_folder(&self) -> Option<PathBuf> {
        let configured = || self.get(&["build", "target-dir"]);
        let configured = || configured().and_then(|(value, root)| Some(root.join(value.as_str()?)));
        env::var_os("CARGO_TARGET_DIR").map(PathBuf::from).or_else(configured)
    }

    pub fn is_quiet(&self) -> bool {
        let is_true =
            |value: Value| value.as_bool() == Some(true) || value.as_str() == Some("true");
        self.get(&["term", "quiet"]).is_some_and(|(value, _)| is_true(value))
    }

    pub fn has_build_folder(&self) -> bool {
        self.get(&["build", "build-dir"]).is_some()
    }

    /// A program such as `rustc-wrapper`, which the variable `RUSTC_WRAPPER` overrides.
    pub fn program(&self, name: &str) -> Option<PathBuf> {
        let configured = || {
            let (value, root) = self.get(&["build", name])?;
            value.as_str().map(|it| if it.contains('/') { root.join(it) } else { it.into() })
        };
        let variable = env::var_os(name.replace('-', "_").to_uppercase()).map(PathBuf::from);
        let path = variable.or_else(configured).filter(|path| !path.as_os_str().is_empty())?;
        // Cargo runs it in other folders.
        if path.components().count() > 1 { std::path::absolute(path).ok() } else { Some(path) }
    }

    /// A variable as a build script will see it, and whether `[env]` overrides whatever we set.
    pub fn variable(&self, name: &str) -> Option<(OsString, bool)> {
        let layers = || self.given.iter().chain(&self.files);
        let field = |key: &[&str]| layers().find_map(|it| find(std::slice::from_ref(it), key));
        let is_on =
            |flag| field(&["env", name, flag]).is_some_and(|(it, _)| it.as_bool() == Some(true));
        let own = env::var_os(name).filter(|_| !is_on("force"));
        let configured = || {
            let (value, root) = field(&["env", name, "value"]).or_else(|| field(&["env", name]))?;
            let text = value.as_str()?;
            Some(if is_on("relative") { root.join(text).into() } else { text.into() })
        };
        Some((own.or_else(configured)?, is_on("force")))
    }

    /// The flags that cargo gives rustc for a target.
    pub fn rust_flags(&self, target: &str) -> Result<Vec<String>> {
        let mut variables: Vec<_> = env::vars_os().collect();
        for key in [&["build", "rustflags"][..], &["target", target, "rustflags"]] {
            let name = format!("CARGO_{}", key.join("_").replace(['-', '.'], "_").to_uppercase());
            let given = find(&self.given, key).map(|(value, _)| words(&value).join(" "));
            variables.extend(given.map(|flags| (name.into(), flags.into())));
        }
        let options = ResolveOptions::default().env(variables);
        let config = cargo_config2::Config::load_with_options(&self.start, options)?;
        Ok(config.rustflags(target)?.unwrap_or_default().flags)
    }
}

pub fn home() -> Option<PathBuf> {
    let named = env::var_os("CARGO_HOME").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    named.or_else(|| Some(env::home_dir()?.join(".cargo")))
}

/// A file, and after it those that it includes.
fn read(path: &Path, depth: usize) -> Vec<Layer> {
    let table = fs::read_to_string(path).ok().and_then(|text| text.parse::<Table>().ok());
    let Some(table) = table.filter(|_| depth < MAX_DEPTH) else { return Vec::new() };
    let included = table.get("include").and_then(Value::as_array).cloned().unwrap_or_default();
    let included =
        included.iter().rev().filter_map(|item| item.get("path").unwrap_or(item).as_str());
    let root = path.ancestors().nth(2).unwrap_or(path).to_owned();
    let below = included.flat_map(|name| read(&path.with_file_name(name), depth + 1));
    [Layer { table, root }].into_iter().chain(below).collect()
}

fn find<'a>(layers: &'a [Layer], key: &[&str]) -> Option<(Value, &'a Path)> {
    layers.iter().find_map(|layer| {
        let value = key[1..].iter().try_fold(layer.table.get(key[0])?, |at, name| at.get(name))?;
        Some((value.clone(), layer.root.as_path()))
    })
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(Into::into).collect(),
        _ => value.as_str().unwrap_or_default().split_whitespace().map(Into::into).collect(),
    }
}
