//! Compiles a folder of C++ into a static library.
//!
//! The `cc` crate would parse LLVM's headers anew for every file on every change. This keeps
//! them in a precompiled header, and compiles only the files that changed.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::SystemTime;

use crate::{Llvm, fail, is_lint_run, out_dir, run};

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
                .args(["-xc++-header", "-fpch-instantiate-templates", "-o"])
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

        let archive = out.join(format!("lib{}.a", self.name));
        // An archive that is absent already is what is wanted.
        let _ = fs::remove_file(&archive);
        run(Command::new(llvm.tool("llvm-ar")).arg("crs").arg(&archive).args(&objects));
        println!("cargo::rustc-link-search=native={}", out.display());
        println!("cargo::rustc-link-lib=static:+whole-archive={}", self.name);
        println!("cargo::rustc-link-lib=stdc++");
    }
}

/// Does the work for each item, on as many threads as cargo allows.
fn in_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let jobs = std::env::var("NUM_JOBS").ok().and_then(|jobs| jobs.parse().ok()).unwrap_or(1);
    let items = Mutex::new(items);
    let next = || items.lock().ok()?.next();
    std::thread::scope(|scope| {
        for _ in 0..jobs {
            scope.spawn(|| std::iter::from_fn(next).for_each(&work));
        }
    });
}

/// The files with this extension, in a folder and below it.
fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder);
    let entries = entries.unwrap_or_else(|error| fail(&format!("{}: {error}", folder.display())));
    let found = entries.flatten().map(|entry| entry.path()).flat_map(|path| match path.is_dir() {
        true => files(&path, extension),
        false => {
            Vec::from_iter(path.extension().is_some_and(|end| end == extension).then_some(path))
        }
    });
    let mut paths: Vec<_> = found.collect();
    paths.sort();
    paths
}

fn is_stale(output: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| -> Option<SystemTime> { fs::metadata(path).ok()?.modified().ok() };
    modified(output).is_none_or(|built| inputs.iter().any(|input| modified(input) >= Some(built)))
}
