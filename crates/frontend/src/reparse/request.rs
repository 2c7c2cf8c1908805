//! The compile that is under way, as `cpp/reparse/hook.cpp` describes it, and how to repeat it.

use std::ffi::OsStr;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Command, Stdio};

use tailor_llvm::ffi::Str;
use tailor_model::options;
use tailor_model::reparse::{LEVEL_FLAG, Survey};
use tailor_model::target::Target;

use super::Fault;
use super::levels::Levels;
use crate::clang::{Complaint, File, Place, Word, Words};

/// The commands in this are joined by zero bytes.
#[repr(C)]
pub struct Request<'a> {
    pub file: File,
    tests: Words<'a>,
    files: Words<'a>,
    boundary: Str<'a>,
    /// Empty unless the file has precompiled headers.
    preprocess: Str<'a>,
    compile: Str<'a>,
    standard_input: Str<'a>,
}

impl Request<'_> {
    /// Reports at a source location, or for 0 at the start of the file.
    pub fn report(&self, kind: Complaint, place: u32, message: &str) {
        self.file.report(Place(place).valid().unwrap_or_else(|| self.file.start()), kind, message);
    }

    /// Where this parse first tests a macro, or 0.
    pub fn place_of(&self, name: &str) -> u32 {
        self.tests.all().iter().find(|test| test.is(name)).map_or(0, |test| test.place.0)
    }

    pub fn survey(&self) -> Survey {
        let text = |word: &Word| word.text.text().into_owned();
        let file = |word: &Word| (text(word), self.file.is_in_system_header(word.place));
        Survey {
            tests: self.tests.all().iter().map(text).collect(),
            files: self.files.all().iter().map(file).collect(),
            boundary: self.boundary.text().into_owned(),
        }
    }

    /// The same, with the tests in the source of a precompiled header.
    pub fn whole_survey(&self, levels: &Levels) -> Result<Survey, Fault> {
        let own = self.survey();
        if self.preprocess.bytes().is_empty() || levels.targets.is_empty() {
            return Ok(own);
        }
        self.check_headers()?;
        Ok(Survey { tests: self.repeat(self.preprocess, levels, None)?.0.tests, ..own })
    }

    /// False where no code is made of this parse, as under `--precompile`.
    pub fn can_compile(&self) -> bool {
        !self.compile.bytes().is_empty()
    }

    /// The file's survey and its bitcode for a target.
    pub fn compile(&self, levels: &Levels, target: &Target) -> Result<(Survey, Vec<u8>), Fault> {
        self.repeat(self.compile, levels, Some(target))
    }

    /// A pipe, for one, would hang the next parse.
    pub fn check_headers(&self) -> Result<(), Fault> {
        let is_header = |file: &&Word| file.place != self.file.start();
        let is_gone = |header: &&Word| {
            let name = header.text.bytes();
            name != b"/dev/null" && !Path::new(OsStr::from_bytes(name)).is_file()
        };
        self.files.all().iter().filter(is_header).find(is_gone).map_or(Ok(()), |header| {
            let name = header.text.text();
            Err((
                0,
                format!("-fclone-reparse must read '{name}' again, but that is no regular file"),
            ))
        })
    }

    fn repeat(
        &self,
        arguments: Str,
        levels: &Levels,
        target: Option<&Target>,
    ) -> Result<(Survey, Vec<u8>), Fault> {
        let level = target.map_or("the baseline", |target| &target.name);
        let fault = |cause: String| {
            let cause = cause.trim_end();
            (0, format!("-fclone-reparse: this file does not compile for {level}:\n{cause}"))
        };
        let mut options = levels.options.clone();
        options.accept(LEVEL_FLAG).map_err(fault)?;

        let run = || {
            let mut clang = Command::new(std::env::current_exe()?);
            clang
                .arg("-cc1")
                .args(arguments.bytes().split(|&byte| byte == 0).map(OsStr::from_bytes));
            for flag in levels.flags(target) {
                clang.args(["-target-feature", &flag]);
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
        let read = Survey::decode(&done.stdout).filter(|_| done.status.success());
        let (survey, bitcode) =
            read.ok_or_else(|| fault(String::from_utf8_lossy(&done.stderr).into_owned()))?;
        Ok((survey, bitcode.to_vec()))
    }
}
