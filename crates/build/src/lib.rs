//! What tailor's build scripts share: finding LLVM 22, and compiling C++ against it.

mod alias;
mod cpp;
#[cfg(feature = "headers")]
mod headers;
mod make;

use std::env;
use std::path::PathBuf;
use std::process::Command;

pub use alias::add_alias;
pub use cpp::CppLibrary;
#[cfg(feature = "headers")]
pub use headers::{declare_for_cpp, write_header};
pub use make::{archive, files, in_parallel, is_stale};

/// The one major version of LLVM whose C++ interfaces the bridge is written against.
pub const LLVM_MAJOR: &str = "22";

const PREFIX_VARIABLE: &str = "TAILOR_LLVM_PREFIX";

/// Files that the build needs under LLVM's prefix, each with the Debian package that holds it.
const NEEDED: [(&str, &str); 3] = [
    ("bin/clang++", "clang-22"),
    ("include/llvm/Plugins/PassPlugin.h", "llvm-22-dev"),
    ("include/clang/Sema/Sema.h", "libclang-22-dev"),
];

/// An installation of LLVM and clang, of the right version and with their headers.
pub struct Llvm {
    pub prefix: PathBuf,
    pub version: String,
    config: PathBuf,
}

impl Llvm {
    /// Finds LLVM, or ends the build with a message that says what to install.
    pub fn find() -> Self {
        println!("cargo::rerun-if-env-changed={PREFIX_VARIABLE}");
        let llvm = Self::search().unwrap_or_else(|cause| {
            fail(&format!(
                "tailor needs LLVM and clang {LLVM_MAJOR}, but {cause}.\n\
                 On Debian: apt-get install llvm-22-dev clang-22 libclang-22-dev\n\
                 Elsewhere: set {PREFIX_VARIABLE} to the folder that holds bin/llvm-config."
            ))
        });
        println!("cargo::rerun-if-changed={}", llvm.tool("clang").display());
        llvm
    }

    fn search() -> Result<Self, String> {
        let candidates: Vec<PathBuf> = match env::var_os(PREFIX_VARIABLE) {
            Some(prefix) => vec![PathBuf::from(prefix).join("bin/llvm-config")],
            None => ["llvm-config-22", "/usr/lib/llvm-22/bin/llvm-config", "llvm-config"]
                .map(PathBuf::from)
                .into(),
        };
        let mut cause = format!("{} was not found", candidates[0].display());
        for config in candidates {
            let Ok(version) = output(Command::new(&config).arg("--version")) else { continue };
            if version.split('.').next() != Some(LLVM_MAJOR) {
                cause = format!("{} is version {version}", config.display());
                continue;
            }
            let prefix = PathBuf::from(output(Command::new(&config).arg("--prefix"))?);
            return match NEEDED.iter().find(|(file, _)| !prefix.join(file).exists()) {
                Some((file, package)) => {
                    Err(format!("{} ({package}) is missing", prefix.join(file).display()))
                }
                None => Ok(Self { prefix, version, config }),
            };
        }
        Err(cause)
    }

    pub fn tool(&self, name: &str) -> PathBuf {
        self.prefix.join("bin").join(name)
    }

    fn cxx_flags(&self) -> Vec<String> {
        let flags = run(Command::new(&self.config).arg("--cxxflags"));
        // As system headers, LLVM's are exempt from our warnings.
        let as_system = |flag: &str| match flag.strip_prefix("-I") {
            Some(folder) => format!("-isystem{folder}"),
            None => flag.to_owned(),
        };
        flags.split_whitespace().map(as_system).collect()
    }
}

/// The folder that cargo gives this build script for its output.
pub fn out_dir() -> PathBuf {
    env::var_os("OUT_DIR").map_or_else(|| fail("cargo did not set OUT_DIR"), PathBuf::from)
}

/// Whether clippy runs this build. It links nothing, so slow artifacts can be left out.
pub fn is_lint_run() -> bool {
    println!("cargo::rerun-if-env-changed=CLIPPY_ARGS");
    env::var_os("CLIPPY_ARGS").is_some()
}

/// Runs a command and returns what it printed, or ends the build with its errors.
pub fn run(command: &mut Command) -> String {
    output(command).unwrap_or_else(|cause| fail(&cause))
}

/// Ends the build with a message.
pub fn fail(message: &str) -> ! {
    eprintln!("error: {message}");
    std::process::exit(1)
}

fn output(command: &mut Command) -> Result<String, String> {
    let program = command.get_program().display().to_string();
    let done = command.output().map_err(|error| format!("cannot run {program}: {error}"))?;
    if !done.status.success() {
        return Err(format!("{program} failed:\n{}", String::from_utf8_lossy(&done.stderr)));
    }
    Ok(String::from_utf8_lossy(&done.stdout).trim().to_owned())
}
