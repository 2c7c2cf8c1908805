//! Builtin packs, OpenCL C, and the architectures beside x86-64.

mod architectures;
mod built_in;
mod commands;
mod opencl;
mod own;

use crate::support::{Sandbox, checkout};

const AARCH64: &str = "--target=aarch64-linux-gnu -static";
const RISCV64: &str = "--target=riscv64-linux-gnu -static";
const I686: &str = "--target=i686-linux-gnu -static -fuse-ld=lld";

/// A file of `inputs`, quoted for the shell.
fn input(name: &str) -> String {
    format!("'{}'", checkout("tests/product/packs/inputs").join(name).display())
}

/// Runs a program under `qemu`, such as `qemu-riscv64 -cpu max`. Returns its output, and the
/// emulator's own log of the code that ran.
fn traced(sandbox: &Sandbox, qemu: &str, program: &str) -> (String, String) {
    let output = sandbox.ok(&format!("{qemu} -d in_asm -D trace {program}"));
    (output, sandbox.read("trace"))
}

/// The version of a cloned function that a log shows to have run.
fn version<'t>(trace: &'t str, function: &str) -> &'t str {
    let prefix = format!("IN: {function}.");
    let mut versions: Vec<_> =
        trace.lines().filter_map(|line| line.strip_prefix(&prefix)).collect();
    for version in &mut versions {
        *version = version.rsplit('.').next().unwrap();
    }
    versions.dedup();
    assert!(trace.contains(&format!("IN: {function}")), "{function} did not run");
    assert!(versions.len() <= 1, "{function} ran as {versions:?}");
    // A function holds the baseline's version of its loops itself.
    versions.first().unwrap_or(&"default")
}
