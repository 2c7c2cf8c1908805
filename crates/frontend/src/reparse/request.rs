//! The compile that is under way, as `cpp/reparse/hook.cpp` describes it, and how to repeat it.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
use std::sync::Arc;

use tailor_llvm::ffi::Str;
use tailor_model::options;
use tailor_model::reparse::{LEVEL_FLAG, Preprocessed};
use tailor_model::target::Target;
use tailor_passes::arch::Machine;

use super::Fault;
use crate::clang::{Complaint, File, Place};

/// The commands in this are joined by zero bytes.
#[repr(C)]
pub struct Request<'a> {
    pub file: File,
    pub cpu: Str<'a>,
    pub features: Str<'a>,
    preprocess: Str<'a>,
    compile: Str<'a>,
    standard_input: Str<'a>,
    pub boundary: Str<'a>,
}

impl Request<'_> {
    /// Reports at a source location, or for 0 at the start of the file.
    pub fn report(&self, kind: Complaint, place: u32, message: &str) {
        self.file.report(Place(place).valid().unwrap_or_else(|| self.file.start()), kind, message);
    }

    pub fn preprocess(
        &self,
        machine: &Machine,
        target: Option<&Target>,
    ) -> Result<Preprocessed, Fault> {
        self.repeat(self.preprocess, machine, target).map(Preprocessed)
    }

    /// The file's boundary and its unoptimized bitcode for a target.
    pub fn compile(
        &self,
        machine: &Machine,
        target: &Target,
    ) -> Result<(String, Arc<[u8]>), Fault> {
        let output = self.repeat(self.compile, machine, Some(target))?;
        let mut parts = output.splitn(2, |&byte| byte == 0);
        let boundary = String::from_utf8_lossy(parts.next().unwrap_or_default()).into_owned();
        Ok((boundary, parts.next().unwrap_or_default().into()))
    }

    fn repeat(
        &self,
        arguments: Str,
        machine: &Machine,
        target: Option<&Target>,
    ) -> Result<Vec<u8>, Fault> {
        let level = target.map_or("the baseline", |target| &target.name);
        let fault = |cause: String| {
            (
                0,
                format!(
                    "-fclone-reparse: this file does not compile for {level}:\n{}",
                    cause.trim_end()
                ),
            )
        };
        let mut options =
            tailor_passes::options().map_err(|cause| fault(cause.to_owned()))?.clone();
        options.accept(LEVEL_FLAG).map_err(fault)?;

        let run = || {
            let mut clang = Command::new(std::env::current_exe()?);
            clang
                .arg("-cc1")
                .args(arguments.bytes().split(|&byte| byte == 0).map(OsStr::from_bytes));
            for name in target.iter().flat_map(|target| machine.arch.names(target.features)) {
                clang.args(["-target-feature", &format!("+{name}")]);
            }
            clang.env(options::VARIABLE, options.encode());
            let mut child = clang
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()?;
            // Clang reads all of its input before it writes anything.
            child
                .stdin
                .take()
                .map_or(Ok(()), |mut input| input.write_all(self.standard_input.bytes()))?;
            child.wait_with_output()
        };
        let done = run().map_err(|error| fault(error.to_string()))?;
        if done.status.success() {
            Ok(done.stdout)
        } else {
            Err(fault(String::from_utf8_lossy(&done.stderr).into_owned()))
        }
    }
}
