//! The compile that is under way, as `cpp/reparse.cpp` describes it, and how to repeat it.

use std::ffi::{OsStr, c_void};
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::process::{Command, Stdio};
use std::sync::Arc;

use tailor_llvm::text::Str;
use tailor_model::options;
use tailor_model::reparse::{LEVEL_FLAG, Preprocessed};
use tailor_model::target::Target;
use tailor_passes::machine::Machine;

use super::Fault;

#[repr(u8)]
pub enum Severity {
    Error,
    Remark,
}

#[repr(C)]
pub struct Request<'a> {
    pub triple: Str<'a>,
    pub cpu: Str<'a>,
    pub features: Str<'a>,
    preprocess: Str<'a>,
    compile: Str<'a>,
    standard_input: Str<'a>,
    pub boundary: Str<'a>,
    compiler: *mut c_void,
    report: extern "C" fn(*mut c_void, Severity, u32, Str),
    depend: extern "C" fn(*mut c_void, Str, bool),
}

impl Request<'_> {
    pub fn report(&self, kind: Severity, place: u32, message: &str) {
        (self.report)(self.compiler, kind, place, Str::new(message));
    }

    /// Adds a file to the dependency file, if one is written.
    pub fn depend(&self, file: &str, is_system: bool) {
        (self.depend)(self.compiler, Str::new(file), is_system);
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
