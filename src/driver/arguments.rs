//! Splits a command line into tailor's flags and clang's.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use tailor_model::options::{FINISH_FLAG, Options};

/// Clang's options whose value is the next argument, whatever that looks like.
const TAKES_VALUE: &[&str] = &[
    "-o",
    "-x",
    "-D",
    "-U",
    "-I",
    "-L",
    "-l",
    "-B",
    "-T",
    "-u",
    "-z",
    "-e",
    "-MF",
    "-MT",
    "-MQ",
    "-MJ",
    "-include",
    "-include-pch",
    "-imacros",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-isysroot",
    "-iprefix",
    "-Xclang",
    "-Xlinker",
    "-Xassembler",
    "-Xpreprocessor",
    "-Xanalyzer",
    "-mllvm",
    "-target",
    "--sysroot",
    "--param",
    "--config",
    "--serialize-diagnostics",
];

const SOURCES: [&str; 10] = ["c", "cc", "cp", "cpp", "cxx", "c++", "C", "CPP", "cl", "m"];

pub struct Invocation {
    pub options: Options,
    /// The user's arguments for clang.
    pub arguments: Vec<OsString>,
    /// Arguments of ours that go before those, and that clang may leave unused in silence.
    pub added: Vec<OsString>,
}

impl Invocation {
    pub fn parse(given: Vec<OsString>) -> Result<Self> {
        let mut options = Options::default();
        options.accept(FINISH_FLAG).map_err(Error::msg)?;
        let (mut arguments, mut given) = (Vec::new(), given.into_iter());
        while let Some(argument) = given.next() {
            let text = argument.to_str().unwrap_or_default();
            let verbatim =
                if text == "--" { usize::MAX } else { TAKES_VALUE.contains(&text).into() };
            if !options.accept(text).map_err(Error::msg)? {
                arguments.push(argument);
                arguments.extend(given.by_ref().take(verbatim));
            }
        }
        Ok(Self { options, arguments, added: Vec::new() })
    }

    /// The input files, each with the language that `-x` gives it.
    pub fn inputs(&self) -> Vec<(Option<&str>, &OsString)> {
        let (mut inputs, mut language, mut arguments) = (Vec::new(), None, self.arguments.iter());
        while let Some(argument) = arguments.next() {
            let text = argument.to_str().unwrap_or_default();
            let value = TAKES_VALUE.contains(&text).then(|| arguments.next()).flatten();
            if let Some(joined) = text.strip_prefix("-x") {
                let name = value.and_then(|value| value.to_str()).unwrap_or(joined);
                language = Some(name).filter(|&name| name != "none");
            } else if text == "-" || !text.starts_with('-') {
                inputs.push((language, argument));
            }
        }
        inputs
    }

    pub fn has(&self, flag: &str) -> bool {
        self.arguments.iter().any(|argument| argument == flag)
    }

    /// The inputs that their endings show to be source files.
    pub fn sources(&self) -> Vec<&Path> {
        let is_source = |input: &&Path| {
            input.extension().is_some_and(|end| SOURCES.iter().any(|&known| end == known))
        };
        self.inputs().into_iter().map(|(_, input)| Path::new(input)).filter(is_source).collect()
    }

    /// The file that an option names, joined to it or after it.
    fn file_of(&self, option: &str) -> Option<PathBuf> {
        let (mut named, mut arguments) = (None, self.arguments.iter());
        while let Some(argument) = arguments.next() {
            let text = argument.to_str().unwrap_or_default();
            let value = TAKES_VALUE.contains(&text).then(|| arguments.next()).flatten();
            if let Some(joined) = text.strip_prefix(option).filter(|_| !text.starts_with("-obj")) {
                named = Some(value.map_or(joined.into(), PathBuf::from));
            }
        }
        named
    }

    /// The files of Make rules that this command writes beside its output.
    pub fn dependency_files(&self) -> Vec<PathBuf> {
        match self.file_of("-MF") {
            _ if !self.has("-MD") && !self.has("-MMD") => Vec::new(),
            Some(path) => vec![path],
            None => self.written().iter().map(|output| output.with_extension("d")).collect(),
        }
    }

    /// The main files that this command writes.
    pub fn written(&self) -> Vec<PathBuf> {
        let for_each_source = |ending| {
            let name = |source: &Path| source.with_extension(ending).file_name().map(PathBuf::from);
            self.sources().into_iter().filter_map(name).collect()
        };
        match self.file_of("-o") {
            Some(path) => Vec::from_iter((path != Path::new("-")).then_some(path)),
            None if self.makes_no_code() => Vec::new(),
            None if self.has("-S") => for_each_source("s"),
            None if self.has("-c") => for_each_source("o"),
            None => vec!["a.out".into()],
        }
    }

    fn makes_no_code(&self) -> bool {
        ["-E", "-M", "-MM", "-fsyntax-only", "-###"].into_iter().any(|flag| self.has(flag))
    }

    /// The objects or the program that this command is told to write.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let is_told = self.has("-c") || self.file_of("-o").is_some();
        if is_told && !self.has("-S") && !self.makes_no_code() {
            self.written()
        } else {
            Vec::new()
        }
    }
}

#[cfg(test)]
mod tests {
    use tailor_model::options::CloneMode;

    use super::*;

    fn parse(line: &str) -> (Option<CloneMode>, String) {
        let invocation = Invocation::parse(line.split(' ').map(OsString::from).collect()).unwrap();
        (invocation.options.clone, invocation.arguments.join(" ".as_ref()).into_string().unwrap())
    }

    #[test]
    fn our_flags_are_taken_out() {
        assert_eq!(
            parse("-O2 -fclone=all a.c -fhotspot=f"),
            (Some(CloneMode::All), "-O2 a.c".into())
        );
    }

    #[test]
    fn outputs_are_objects_and_programs() {
        let outputs = |line: &str| {
            Invocation::parse(line.split(' ').map(OsString::from).collect()).unwrap().outputs()
        };
        assert_eq!(outputs("-c src/a.c -include b.c c.cpp"), ["a.o", "c.o"].map(PathBuf::from));
        assert_eq!(outputs("a.c -o out/a"), [PathBuf::from("out/a")]);
        assert!(outputs("-E a.c -o a.h").is_empty());
    }

    #[test]
    fn values_and_file_names_are_not_flags() {
        for line in
            ["-o -fclone a.c", "-Xlinker -fno-clone", "-c -- -fclone -fclone=all", "-fclone-x -o"]
        {
            assert_eq!(parse(line), (None, line.into()));
        }
    }
}
