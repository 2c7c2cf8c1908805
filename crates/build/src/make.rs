//! Compiling only what has changed, in parallel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::SystemTime;

use crate::{Llvm, fail, out_dir, run};

/// Makes a static library, and tells cargo to link all of it.
pub fn archive(llvm: &Llvm, name: &str, objects: &[PathBuf]) {
    let out = out_dir();
    let archive = out.join(format!("lib{name}.a"));
    // An archive that is absent already is what is wanted.
    let _ = fs::remove_file(&archive);
    run(Command::new(llvm.tool("llvm-ar")).arg("crs").arg(&archive).args(objects));
    println!("cargo::rustc-link-search=native={}", out.display());
    println!("cargo::rustc-link-lib=static:+whole-archive={name}");
}

/// Does the work for each item, on as many threads as cargo allows.
pub fn in_parallel<T>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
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
pub fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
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

/// Whether an output is missing, or no newer than one of its inputs.
pub fn is_stale(output: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| -> Option<SystemTime> { fs::metadata(path).ok()?.modified().ok() };
    modified(output).is_none_or(|built| inputs.iter().any(|input| modified(input) >= Some(built)))
}
