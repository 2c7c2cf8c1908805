//! Splits a command line into tailor's flags and clang's, and says what it reads and writes.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use tailor_model::options::{FINISH_FLAG, Options};

use super::scan::{Argument, InputLanguage};

pub struct Invocation {
    pub options: Options,
    /// The user's arguments for clang.
    pub arguments: Vec<Argument>,
    /// Arguments of ours that go before those, and that clang may leave unused in silence.
    pub added: Vec<OsString>,
}

impl Invocation {
    pub fn parse(given: &[Argument]) -> Result<Self> {
        let mut options = Options::default();
        options.accept(FINISH_FLAG).map_err(Error::msg)?;
        let mut arguments = Vec::new();
        for argument in given {
            let accepted = argument.flag().map_or(Ok(false), |flag| options.accept(flag));
            if !accepted.map_err(Error::msg)? {
                arguments.push(argument.clone());
            }
        }
        Ok(Self { options, arguments, added: Vec::new() })
    }

    pub fn add_to_front_end(&mut self, words: impl IntoIterator<Item = OsString>) {
        self.added.extend(words.into_iter().flat_map(|word| ["-Xclang".into(), word]));
    }

    /// The user's arguments for clang, as they were given.
    pub fn words(&self) -> Vec<OsString> {
        self.arguments.iter().flat_map(Argument::words).cloned().collect()
    }

    pub fn inputs(&self) -> impl Iterator<Item = (&Path, InputLanguage)> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Input { path, language } => Some((Path::new(path), *language)),
            _ => None,
        })
    }

    pub fn flags(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(Argument::flag)
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags().any(|given| given == flag)
    }

    /// The inputs that their endings show to be source files. `-x c` does not show it, because
    /// that is also how a linker script is preprocessed.
    pub fn sources(&self) -> Vec<&Path> {
        let paths = self.inputs().map(|(path, _)| path);
        paths.filter(|path| InputLanguage::by_ending(path).is_source()).collect()
    }

    /// The file that the last use of an option names.
    fn file_of(&self, option: &str) -> Option<PathBuf> {
        self.arguments
            .iter()
            .rev()
            .find_map(|argument| argument.value_of(option))
            .map(PathBuf::from)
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

    /// Whether clang runs more than one compile, or another tool, as a process of its own.
    pub fn has_several_jobs(&self) -> bool {
        let splits = |flag: &str| {
            flag.contains("-save-temps")
                || flag.contains("no-integrated-")
                || flag == "-fembed-bitcode"
        };
        let inputs = self.inputs().count();
        inputs > 1 || (inputs == 1 && (self.links() || self.flags().any(splits)))
    }

    pub fn links(&self) -> bool {
        !(self.has("-c") || self.has("-S") || self.makes_no_code())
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
    use crate::driver::scan::scan;

    fn invocation(line: &str) -> Invocation {
        Invocation::parse(&scan(&line.split(' ').map(OsString::from).collect::<Vec<_>>())).unwrap()
    }

    fn parse(line: &str) -> (Option<CloneMode>, String) {
        let invocation = invocation(line);
        (invocation.options.clone, invocation.words().join(" ".as_ref()).into_string().unwrap())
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
        let outputs = |line| invocation(line).outputs();
        assert_eq!(outputs("-c src/a.c -include b.c c.cpp"), ["a.o", "c.o"].map(PathBuf::from));
        assert_eq!(outputs("a.c -o out/a"), [PathBuf::from("out/a")]);
        assert_eq!(outputs("a.o -Xlinker -E -oa"), [PathBuf::from("a")]);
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
