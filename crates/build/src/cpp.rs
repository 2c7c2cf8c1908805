//! Compiles a folder of C++ into a static library.
//!
//! The `cc` crate would parse LLVM's headers anew for every file on every change. This keeps
//! them in a precompiled header, and compiles only the files that changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use crate::{Llvm, fail, is_lint_run, out_dir, run};

/// The header in each folder that includes the slow LLVM and clang headers.
const PRECOMPILED: &str = "precompiled.h";

pub struct CppLibrary<'a> {
    pub name: &'a str,
    /// Holds the `.cpp` files, their headers and `precompiled.h`.
    pub folder: &'a str,
    /// Further folders of headers.
    pub includes: &'a [&'a str],
}

impl CppLibrary<'_> {
    /// Builds the library and tells cargo to link all of it, static registrations included.
    pub fn build(&self) {
        let folders = || self.includes.iter().chain([&self.folder]);
        folders().for_each(|folder| println!("cargo::rerun-if-changed={folder}"));
        if is_lint_run() {
            return;
        }
        let (llvm, out) = (Llvm::find(), out_dir());
        let flags = llvm.cxx_flags();
        let compiler = || {
            let mut command = Command::new(llvm.tool("clang++"));
            command.args(&flags).args(["-O1", "-DNDEBUG", "-fPIC", "-fvisibility=hidden"]);
            command.args(["-Wall", "-Wextra", "-Werror"]);
            command.args(self.includes.iter().map(|folder| format!("-I{folder}")));
            command
        };

        let header = Path::new(self.folder).join(PRECOMPILED);
        let pch = out.join("precompiled.pch");
        if is_stale(&pch, &[header.clone(), llvm.tool("clang++")]) {
            run(compiler()
                .args(["-xc++-header", "-fpch-instantiate-templates", "-o"])
                .args([&pch, &header]));
        }

        let mut shared: Vec<_> = folders().flat_map(|folder| files(folder, "h")).collect();
        shared.push(pch.clone());
        let mut objects = Vec::new();
        for source in files(self.folder, "cpp") {
            let object = out.join(source.with_extension("o").file_name().unwrap_or_default());
            if is_stale(&object, &shared) || is_stale(&object, std::slice::from_ref(&source)) {
                run(compiler()
                    .arg("-include-pch")
                    .arg(&pch)
                    .args(["-c", "-o"])
                    .args([&object, &source]));
            }
            objects.push(object);
        }

        let archive = out.join(format!("lib{}.a", self.name));
        // An archive that is absent already is what is wanted.
        let _ = fs::remove_file(&archive);
        run(Command::new(llvm.tool("llvm-ar")).arg("crs").arg(&archive).args(&objects));
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-link-lib=static:+whole-archive={}", self.name);
        println!("cargo::rustc-link-lib=stdc++");
    }
}

fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| fail(&format!("{folder}: {error}")));
    let mut paths: Vec<_> = entries.flatten().map(|entry| entry.path()).collect();
    paths.retain(|path| path.extension().is_some_and(|found| found == extension));
    paths.sort();
    paths
}

fn is_stale(output: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| -> Option<SystemTime> { fs::metadata(path).ok()?.modified().ok() };
    modified(output).is_none_or(|built| inputs.iter().any(|input| modified(input) >= Some(built)))
}
