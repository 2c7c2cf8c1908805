//! Compiles a folder of C++ into a static library.
//!
//! The `cc` crate would parse LLVM's headers anew for every file on every change. This keeps
//! them in a precompiled header, and compiles only the files that changed.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Llvm, archive, files, in_parallel, is_lint_run, is_stale, out_dir, run};

/// The header in each folder that includes the slow LLVM and clang headers.
const PRECOMPILED: &str = "precompiled.h";

pub struct CppLibrary<'a> {
    pub name: &'a str,
    /// Holds the `.cpp` files, their headers and `precompiled.h`.
    pub folder: &'a str,
    /// Folders of headers beyond that and the generated ones.
    pub includes: &'a [PathBuf],
}

impl CppLibrary<'_> {
    /// Builds the library and tells cargo to link all of it, static registrations included.
    pub fn build(&self) {
        println!("cargo::rerun-if-changed={}", self.folder);
        if is_lint_run() {
            return;
        }
        let (llvm, out) = (Llvm::find(), out_dir());
        let own = [PathBuf::from(self.folder), out.clone()];
        let folders = [&own, self.includes].concat();
        let flags = llvm.cxx_flags();
        let compiler = || {
            let mut command = Command::new(llvm.tool("clang++"));
            command.args(&flags).args(["-O1", "-DNDEBUG", "-fPIC", "-fvisibility=hidden"]);
            command.args(["-Wall", "-Wextra", "-Werror"]);
            // A definition that differs from its generated declaration would be a new overload.
            command.arg("-Wmissing-prototypes");
            command
                .args(folders.iter().flat_map(|folder| ["-iquote".as_ref(), folder.as_os_str()]));
            command
        };

        let header = Path::new(self.folder).join(PRECOMPILED);
        let pch = out.join("precompiled.pch");
        if is_stale(&pch, &[header.clone(), llvm.tool("clang++")]) {
            run(compiler()
                .args(["-c", "-xc++-header", "-fpch-instantiate-templates", "-o"])
                .args([&pch, &header]));
        }

        let mut shared: Vec<_> = folders.iter().flat_map(|folder| files(folder, "h")).collect();
        shared.push(pch.clone());
        let sources = files(Path::new(self.folder), "cpp");
        let object = |source: &PathBuf| {
            out.join(source.with_extension("o").to_string_lossy().replace('/', "-"))
        };
        let objects: Vec<_> = sources.iter().map(object).collect();
        in_parallel(sources.iter().zip(&objects), |(source, object)| {
            if is_stale(object, &shared) || is_stale(object, std::slice::from_ref(source)) {
                run(compiler()
                    .arg("-include-pch")
                    .arg(&pch)
                    .args(["-c", "-o"])
                    .args([object, source]));
            }
        });

        archive(&llvm, self.name, &objects);
        println!("cargo::rustc-link-lib=stdc++");
    }
}
