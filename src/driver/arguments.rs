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

const SOURCES: [&str; 6] = ["c", "cc", "cpp", "cxx", "C", "cl"];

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

    /// The objects or the program that this command is told to write.
    pub fn outputs(&self) -> Vec<PathBuf> {
        let has = |flag: &str| self.arguments.iter().any(|argument| argument == flag);
        let (mut named, mut objects, mut arguments) = (None, Vec::new(), self.arguments.iter());
        while let Some(argument) = arguments.next() {
            let text = argument.to_str().unwrap_or_default();
            let value = TAKES_VALUE.contains(&text).then(|| arguments.next()).flatten();
            let path = Path::new(argument);
            if text == "-o" {
                named = value.map(PathBuf::from);
            } else if path
                .extension()
                .is_some_and(|extension| SOURCES.iter().any(|&known| extension == known))
            {
                objects.extend(path.with_extension("o").file_name().map(PathBuf::from));
            }
        }
        match named {
            _ if ["-E", "-M", "-MM", "-S", "-fsyntax-only", "-###"].into_iter().any(has) => {
                Vec::new()
            }
            Some(path) => vec![path],
            None if has("-c") => objects,
            None => Vec::new(),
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
