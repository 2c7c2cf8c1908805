//! Runs shell lines against the commands that cargo has just built.

#![allow(dead_code, reason = "each test program uses a part of this")]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// The folder that holds `tailor`, `tailor-cc` and `tailor-c++`.
pub fn bin_folder() -> &'static Path {
    Path::new(env!("CARGO_BIN_EXE_tailor")).parent().unwrap()
}

/// A file or folder of the checkout.
pub fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Outcome {
    /// The exit status, or 128 and the signal.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

/// An empty folder in which shell lines run, with tailor's commands and LLVM's (`clang`,
/// `FileCheck`, `llvm-objdump`) on the path. LLVM's verifier runs after each of tailor's passes.
pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: TempDir::new().unwrap() }
    }

    /// A sandbox that holds one file.
    pub fn with(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let sandbox = Self::new();
        sandbox.write(name, contents);
        sandbox
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path().join(name)).unwrap()).into_owned()
    }

    pub fn has(&self, name: &str) -> bool {
        self.path().join(name).exists()
    }

    /// Runs a line, which fails as soon as any command in it does.
    pub fn run(&self, line: &str) -> Outcome {
        let llvm = Path::new(env!("TAILOR_BUILT_PREFIX")).join("bin");
        let inherited = env::var_os("PATH").unwrap_or_default();
        let path = [bin_folder().as_os_str(), llvm.as_os_str(), &inherited].join(OsStr::new(":"));
        let done = Command::new("bash")
            .args(["-e", "-o", "pipefail", "-c", &format!("ulimit -c 0 -t 300\n{line}\nexit $?")])
            .current_dir(self.path())
            .env("PATH", path)
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .env("TAILOR_VERIFY_EACH", "1")
            .env_remove("TAILOR_CPU")
            .stdin(std::process::Stdio::null())
            .output()
            .unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Outcome {
            status: done.status.code().unwrap_or(-1),
            stdout: text(&done.stdout),
            stderr: text(&done.stderr),
        }
    }

    /// Runs a line that must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let Outcome { status, stdout, stderr } = self.run(line);
        assert_eq!(status, 0, "$ {line}\n{stdout}{stderr}");
        stdout
    }

    /// Runs a line that must fail with status 1, and returns its standard error.
    #[track_caller]
    pub fn fails(&self, line: &str) -> String {
        let Outcome { status, stdout, stderr } = self.run(line);
        assert_eq!(status, 1, "$ {line}\n{stdout}{stderr}");
        assert!(
            !stderr.contains("panicked") && !stderr.contains("Stack dump"),
            "$ {line}\n{stderr}"
        );
        stderr
    }

    /// The levels that this CPU can run, from the baseline up.
    pub fn levels(&self) -> Vec<String> {
        self.ok("tailor cpu --levels").lines().map(str::to_owned).collect()
    }

    /// Whether this CPU runs a level. If not, says past the test runner's capture that the test skips.
    pub fn runs(&self, level: &str) -> bool {
        let runs = self.levels().iter().any(|found| found == level);
        if !runs {
            let test = std::thread::current().name().unwrap_or("a test").to_owned();
            let note = format!("{test}: skipped, because this CPU is below {level}\n");
            std::io::Write::write_all(&mut std::io::stderr(), note.as_bytes()).unwrap();
        }
        runs
    }
}

#[track_caller]
pub fn assert_matches(text: &str, pattern: &str) {
    assert!(regex::Regex::new(pattern).unwrap().is_match(text), "no /{pattern}/ in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, pattern: &str) {
    assert!(!regex::Regex::new(pattern).unwrap().is_match(text), "found /{pattern}/ in:\n{text}");
}
