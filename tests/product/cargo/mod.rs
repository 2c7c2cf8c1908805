//! `cargo tailor`. No test needs a registry.

mod builds;
mod copies;
mod ops;
mod settings;

use crate::support::Sandbox;

const OUT: &str = "target/tailor/x86_64-unknown-linux-gnu";

const SQUARES: &str = "
#[inline(never)]
fn squares(a: &[u32]) -> u32 { a.iter().fold(0, |s: u32, x| s.wrapping_add(x.wrapping_mul(*x))) }
fn main() { println!(\"{}\", squares(&vec![3; std::env::args().count() * 999])) }
";

/// A package named `app`, with more of its manifest.
fn package(manifest: &str, main: &str) -> Sandbox {
    let head = "[workspace]\n[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2024'\n";
    let sandbox = Sandbox::with("Cargo.toml", [head, manifest, "\n"].concat());
    sandbox.write("src/main.rs", main);
    sandbox
}

/// A shell line that sees none of the settings of the cargo that runs this test.
fn line(commands: &str) -> String {
    format!(
        "unset ${{!CARGO_@}} RUSTFLAGS RUSTC_WRAPPER CC CXX; export CARGO_HOME=$PWD/home\n{commands}"
    )
}

/// All that a command that succeeds has printed.
#[track_caller]
fn log(sandbox: &Sandbox, command: &str) -> String {
    sandbox.ok(&line(&format!("{{ {command}; }} 2>&1")))
}

/// Runs a command that must fail, with cargo's status or ours, and returns its standard error.
#[track_caller]
fn refusal(sandbox: &Sandbox, command: &str) -> String {
    sandbox.fails(&line(&format!("{command} || exit 1")))
}

/// Writes a compiler that claims an LLVM from the future, and returns the setting that picks it.
fn future_rustc(sandbox: &Sandbox) -> &'static str {
    let script = r#"#!/bin/sh
case "$*" in
-vV) rustc -vV | sed 's/^LLVM version:.*/LLVM version: 31.0.0/' ;;
*) exec rustc "$@" ;;
esac
"#;
    sandbox.write("future", script);
    sandbox.ok("chmod +x future");
    "RUSTC=$PWD/future"
}
