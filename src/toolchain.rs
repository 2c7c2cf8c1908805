//! Finds the LLVM tools that the commands run.

use std::path::PathBuf;

use anyhow::{Result, bail};

/// The version of LLVM that the plugins were built against.
pub const BUILT_VERSION: &str = env!("TAILOR_BUILT_VERSION");

const PREFIX_VARIABLE: &str = "TAILOR_LLVM_PREFIX";

#[derive(Clone, Copy)]
pub struct Tool {
    pub name: &'static str,
    /// The Debian package that holds it.
    pub package: &'static str,
}

pub const CLANG: Tool = Tool { name: "clang", package: "clang-22" };
pub const CLANG_CXX: Tool = Tool { name: "clang++", package: "clang-22" };
pub const FLANG: Tool = Tool { name: "flang", package: "flang-22" };
pub const OPT: Tool = Tool { name: "opt", package: "llvm-22" };
pub const PROFDATA: Tool = Tool { name: "llvm-profdata", package: "llvm-22" };
pub const ARCHIVER: Tool = Tool { name: "llvm-ar", package: "llvm-22" };
pub const OBJCOPY: Tool = Tool { name: "llvm-objcopy", package: "llvm-22" };
pub const RANLIB: Tool = Tool { name: "llvm-ranlib", package: "llvm-22" };
pub const SCANNER: Tool = Tool { name: "clang-scan-deps", package: "clang-22" };
pub const LLD: Tool = Tool { name: "ld.lld", package: "lld-22" };

impl Tool {
    /// The tool in the LLVM that the user names, or that is installed beside tailor, or that it was built with.
    pub fn find(self) -> Result<PathBuf> {
        let named = std::env::var_os(PREFIX_VARIABLE).filter(|prefix| !prefix.is_empty());
        let prefix = named.map(PathBuf::from).or_else(beside_us);
        let prefix = prefix.unwrap_or_else(|| env!("TAILOR_BUILT_PREFIX").into());
        let (path, major) = (prefix.join("bin").join(self.name), major(BUILT_VERSION));
        // Clang's resource folder tells its version without the cost of running it.
        let has_resources = || {
            ["lib", "lib64"].iter().any(|lib| prefix.join(lib).join("clang").join(major).exists())
        };
        let cause = if !path.exists() {
            "is missing"
        } else if !has_resources() {
            "is of another version"
        } else {
            return Ok(path);
        };
        bail!(
            "tailor needs {} {major}, but {} {cause}\n\
             On Debian: apt-get install {}\n\
             With conda: install {} {major} from conda-forge\n\
             Elsewhere: set {PREFIX_VARIABLE} to the folder where LLVM {major} is installed.",
            self.name,
            path.display(),
            self.package,
            self.conda_package(),
        )
    }

    fn conda_package(self) -> &'static str {
        match self.name {
            "clang++" => "clangxx",
            "clang-scan-deps" => "clang-tools",
            name if name == "opt" || name.starts_with("llvm-") => "llvm-tools",
            _ => self.package.trim_end_matches("-22"),
        }
    }
}

/// The prefix of a clang of our version in the commands' own folder, which may be a link to another.
fn beside_us() -> Option<PathBuf> {
    let clang =
        std::env::current_exe().ok()?.with_file_name(format!("clang-{}", major(BUILT_VERSION)));
    let prefix = clang.canonicalize().ok()?.ancestors().nth(2)?.to_owned();
    // The link may lead to a compiler cache, or to tailor itself.
    prefix
        .join("lib/clang")
        .join(major(BUILT_VERSION))
        .is_dir()
        .then_some(prefix)
        .filter(|it| it.join("bin/clang").canonicalize().ok() == clang.canonicalize().ok())
}

pub fn major(version: &str) -> &str {
    version.split('.').next().unwrap_or(version)
}
