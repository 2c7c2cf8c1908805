//! Runs the clang that stands beside the tool which loaded this plugin, on a pack's code.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use tailor_llvm::Module;

pub enum Source<'a> {
    /// A file, and its pack's folder, where `#include "..."` looks too.
    File(&'a Path, &'a Path),
    Text(&'a [u8]),
}

/// Compiles C to bitcode for a module's target, with some more features.
pub fn compile(module: Module, features: &[&String], source: Source) -> Result<Vec<u8>, String> {
    let flags = [
        ["-xc", "-std=gnu23", "-O2", "-emit-llvm", "-fPIC"].as_slice(),
        // A lowering needs no C library for its target, and rounds the same in every clone.
        &["-ffreestanding", "-fbuiltin", "-fno-math-errno", "-ffp-contract=off"],
        // Its caller's target decides on vectors.
        &["-fno-vectorize", "-fno-slp-vectorize", "-fno-stack-protector"],
    ];
    run(module, features, &flags.concat(), source)
}

/// Runs the back end on bitcode. In a process of its own, its failure is only a message.
pub fn try_back_end(module: Module, features: &[&String], bitcode: &[u8]) -> Result<(), String> {
    run(module, features, &["-xir", "-O1"], Source::Text(bitcode)).map(drop).map_err(|output| {
        let cause = output.lines().find_map(|line| line.rsplit_once("error: "));
        let cause = cause.map_or(output.as_str(), |(_, cause)| cause);
        cause.trim_start_matches("error in backend: ").to_owned()
    })
}

fn run(
    module: Module,
    features: &[&String],
    flags: &[&str],
    source: Source,
) -> Result<Vec<u8>, String> {
    let tool = std::env::current_exe().map_err(|error| format!("cannot find clang: {error}"))?;
    let tool = tool.with_file_name("clang");
    let mut clang = Command::new(&tool);
    clang.args([
        "--no-default-config",
        "-fno-crash-diagnostics",
        "-fno-temp-file",
        "-w",
        "-c",
        "-o-",
    ]);
    clang.arg(format!("--target={}", module.triple())).args(flags);
    let abi = module.flag("target-abi").and_then(|abi| abi.as_text());
    clang.args(abi.map(|abi| format!("-mabi={abi}")));
    for feature in features {
        clang.args(["-Xclang", "-target-feature", "-Xclang", &format!("+{feature}")]);
    }
    let (name, input) = match source {
        Source::File(path, folder) => {
            clang.arg("-iquote").arg(Path::new(".").join(folder));
            (path, &[][..])
        }
        Source::Text(text) => (Path::new("-"), text),
    };
    clang.arg("--").arg(name).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut finish = || {
        let mut child = clang.spawn()?;
        // Clang reads all its input before it writes. If it stops early, its message says why.
        let _ = child.stdin.take().map(|mut stdin| stdin.write_all(input));
        child.wait_with_output()
    };
    let done = finish().map_err(|error| format!("cannot run {}: {error}", tool.display()))?;
    if done.status.success() {
        return Ok(done.stdout);
    }
    Err(String::from_utf8_lossy(&done.stderr).trim().to_owned())
}
