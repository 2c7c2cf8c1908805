//! Builds the two plugins, which the commands embed: `cargo install` copies only executables.

use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tailor_build::{Llvm, add_alias, fail, is_lint_run, out_dir};

/// Each plugin's package and library.
const PLUGINS: [(&str, &str); 2] =
    [("tailor-passes", "libtailor_passes.so"), ("tailor-frontend", "libtailor_frontend.so")];

fn main() {
    println!("cargo::rerun-if-changed=crates");
    println!("cargo::rerun-if-changed=packs");
    println!("cargo::rerun-if-changed=Cargo.lock");
    let llvm = Llvm::find();
    println!("cargo::rustc-env=TAILOR_BUILT_PREFIX={}", llvm.prefix.display());
    println!("cargo::rustc-env=TAILOR_BUILT_VERSION={}", llvm.version);

    for alias in include_str!("packaging/links").lines() {
        add_alias(alias, "tailor-cc");
    }
    if env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|library| library == "gnu") {
        // The driver starts for every compile, and sooner without libgcc_s to load.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }

    let built = (!is_lint_run()).then(build_plugins);
    let mut hasher = DefaultHasher::new();
    for (_, library) in PLUGINS {
        let read = built.as_ref().map_or(Ok(Vec::new()), |folder| fs::read(folder.join(library)));
        let copied = read.and_then(|bytes| {
            hasher.write(&bytes);
            fs::write(out_dir().join(library), bytes)
        });
        copied.unwrap_or_else(|error| fail(&format!("{library}: {error}")));
    }
    println!("cargo::rustc-env=TAILOR_BUILD_ID={:016x}", hasher.finish());
}

/// Returns the folder that holds the libraries.
fn build_plugins() -> PathBuf {
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let profile = if is_release { "plugin" } else { "plugin-dev" };
    let target = env::var("TARGET").unwrap_or_else(|_| fail("cargo did not set TARGET"));
    // The outer cargo holds the lock on its own folder. `build/` outlives this script's folder,
    // which changes with every feature and dependency.
    let out = out_dir();
    let folder = out.ancestors().nth(2).unwrap_or(&out).join("tailor-plugins");

    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["build", "--locked", "--profile", profile, "--target", &target]);
    cargo.arg("--target-dir").arg(&folder).env("CARGO_BUILD_BUILD_DIR", &folder);
    cargo.args(PLUGINS.into_iter().flat_map(|(package, _)| ["--package", package]));
    if !cargo.stdout(std::io::stderr()).status().is_ok_and(|status| status.success()) {
        fail("the plugins did not build");
    }
    Path::new(&folder).join(target).join(profile)
}
