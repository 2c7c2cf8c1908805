//! The arguments that rustc gives a linker, or a C compiler that links.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::inputs::Input;
use crate::driver::response;

pub struct LinkLine {
    /// An input may come to stand for any number of arguments, and the others keep their places.
    slots: Vec<Vec<OsString>>,
    /// Rustc found the line too long for the system.
    was_in_file: bool,
}

/// An object or archive on the line.
pub struct Place {
    slot: usize,
    pub path: PathBuf,
    /// All its members are linked, whether or not anything refers to them.
    pub is_whole: bool,
}

impl Place {
    pub fn is_object(&self) -> bool {
        self.path.extension() == Some("o".as_ref())
    }
}

impl LinkLine {
    pub fn new(mut given: Vec<OsString>) -> Result<Self> {
        let last = given.last().and_then(|last| last.to_str()?.strip_prefix('@'));
        let file = last.filter(|path| path.ends_with("linker-arguments")).map(fs::read);
        let was_in_file = file.is_some();
        if let Some(text) = file.transpose().context("cannot read the linker's arguments")? {
            given.pop();
            given.extend(response::split(&text));
        }
        // Rustc adds these for a linker that is to read bitcode.
        given.retain(|argument| !for_linker(argument).starts_with("-plugin-opt="));
        Ok(Self { slots: given.into_iter().map(|argument| vec![argument]).collect(), was_in_file })
    }

    fn arguments(&self) -> impl Iterator<Item = (usize, &OsStr)> {
        let slots = self.slots.iter().enumerate();
        slots.flat_map(|(index, slot)| slot.iter().map(move |it| (index, it.as_os_str())))
    }

    fn values<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a Path> {
        let next = self.arguments().map(|(_, next)| next).skip(1).chain(["".as_ref()]);
        self.arguments().zip(next).filter_map(move |((_, argument), next)| {
            let rest = argument.to_str()?.strip_prefix(flag)?;
            Some(Path::new(if rest.is_empty() { next } else { rest.as_ref() }))
        })
    }

    pub fn output(&self) -> Result<&Path> {
        self.values("-o").next().context("rustc named no output for its linker")
    }

    /// Whether other files may look up the output's symbols.
    pub fn exports_symbols(&self) -> bool {
        let flags = ["-shared", "-rdynamic", "-E", "--export-dynamic", "-export-dynamic"];
        self.arguments().any(|(_, argument)| flags.contains(&for_linker(argument)))
    }

    /// The objects and archives that are not the toolchain's, and the static libraries that `-l` finds in a folder.
    pub fn inputs(&self, built_in: &Path) -> Vec<Place> {
        let folders: Vec<_> = self.values("-L").filter(|it| it.starts_with(built_in)).collect();
        let (mut is_whole, mut is_static, mut is_value) = (false, false, false);
        let mut places = Vec::new();
        for (slot, argument) in self.arguments() {
            let text = for_linker(argument);
            let path = match text {
                _ if is_value => None,
                "--whole-archive" | "--no-whole-archive" => {
                    is_whole = text == "--whole-archive";
                    None
                }
                "-Bstatic" | "-Bdynamic" => {
                    is_static = text == "-Bstatic";
                    None
                }
                _ if text.starts_with("-l") => library(&text[2..], &folders, is_static),
                _ if text.starts_with('-') || text.contains("/lib/rustlib/") => None,
                _ => [".o", ".a", ".rlib"].iter().any(|it| text.ends_with(it)).then(|| text.into()),
            };
            is_value = ["-o", "-L", "-T"].contains(&text);
            let place =
                path.filter(|path| path.is_file()).map(|path| Place { slot, path, is_whole });
            places.extend(place.map(|it| Place { is_whole: is_whole || it.is_object(), ..it }));
        }
        places
    }

    /// The libraries that `-l` takes from the system, each as the arguments that link it, and the other flags
    /// that name nothing of this build's.
    pub fn outside(&self, built_in: &Path) -> (Vec<Vec<String>>, Vec<String>) {
        let own: Vec<_> = self.inputs(built_in).iter().map(|place| place.slot).collect();
        let folders = self.values("-L").filter(|it| !it.starts_with(built_in));
        let mut libraries: Vec<_> = folders.map(|it| vec![format!("-L{}", it.display())]).collect();
        let (mut flags, mut mode) = (Vec::new(), None);
        for (_, argument) in self.arguments().filter(|(slot, _)| !own.contains(slot)) {
            let text = argument.display().to_string();
            match for_linker(argument) {
                "-Bstatic" => mode = Some(text),
                "-Bdynamic" => mode = None,
                flag if flag.starts_with("-l") => libraries.push(match &mode {
                    Some(mode) => vec![mode.clone(), text, mode.replace("static", "dynamic")],
                    None => vec![text],
                }),
                flag if flag.starts_with("-L") || flag.ends_with("whole-archive") => {}
                flag if flag.starts_with('-') && !flag.contains(&*built_in.to_string_lossy()) => {
                    flags.push(text)
                }
                _ => {}
            }
        }
        (libraries, flags)
    }

    /// Puts other contents in an input's place, under its name, in a folder inside `scratch`.
    pub fn replace(&mut self, place: &Place, input: &Input, scratch: &Path) -> Result<()> {
        self.slots[place.slot].clear();
        if input.members.iter().any(|member| member.is_object() || member.is_bitcode()) {
            let folder = scratch.join(place.slot.to_string());
            fs::create_dir_all(&folder)?;
            let path = folder.join(place.path.file_name().unwrap_or_default());
            input.write(&path)?;
            self.slots[place.slot].push(path.into());
        }
        Ok(())
    }

    pub fn insert_before(&mut self, place: &Place, arguments: impl IntoIterator<Item = OsString>) {
        self.slots[place.slot].splice(..0, arguments);
    }

    pub fn into_arguments(self, scratch: &Path) -> Result<Vec<OsString>> {
        let mut arguments = self.slots.concat();
        if self.was_in_file {
            // lld reads its flavor only from the line itself.
            let kept =
                if arguments.first().is_some_and(|first| first == "-flavor") { 2 } else { 0 };
            let path = scratch.join("arguments");
            fs::write(&path, response::join(&arguments.split_off(kept)))?;
            arguments.push(format!("@{}", path.display()).into());
        }
        Ok(arguments)
    }
}

fn for_linker(argument: &OsStr) -> &str {
    let text = argument.to_str().unwrap_or_default();
    text.strip_prefix("-Wl,").unwrap_or(text)
}

/// The archive that `-lNAME` stands for, unless it stands for a shared library.
fn library(name: &str, folders: &[&Path], is_static: bool) -> Option<PathBuf> {
    let files = match name.strip_prefix(':') {
        Some(file) => vec![file.to_owned()],
        None if is_static => vec![format!("lib{name}.a")],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    let mut paths = folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
    paths.find(|path| path.is_file()).filter(|path| path.extension() == Some("a".as_ref()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn inputs_are_found_as_the_linker_finds_them() {
        let folder = tempfile::tempdir().unwrap();
        for file in ["a.o", "b.rlib", "libc1.a", "libc2.a", "libc2.so", "out.o"] {
            fs::write(folder.path().join(file), "").unwrap();
        }
        let line = "@/a.o -Wl,--whole-archive -lc1 -Wl,--no-whole-archive -lc2 -Wl,-Bstatic -lc2 \
                    @/b.rlib @/missing.o -lm -L @ -Wl,-plugin-opt=O3 -o @/out.o";
        let words = line.split(' ').map(|word| word.replace('@', folder.path().to_str().unwrap()));
        let line = LinkLine::new(words.map(OsString::from).collect()).unwrap();
        let places = line.inputs(folder.path());
        let found: Vec<_> =
            places.iter().map(|it| (it.path.file_name().unwrap().to_str(), it.is_whole)).collect();
        let expected = [("a.o", true), ("libc1.a", true), ("libc2.a", false), ("b.rlib", false)];
        assert_eq!(found, expected.map(|(name, is_whole)| (Some(name), is_whole)));
        assert!(line.output().unwrap().ends_with("out.o"));
        assert_eq!(line.into_arguments(folder.path()).unwrap().len(), 14);
    }
}
