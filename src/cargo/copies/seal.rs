//! Links a build's own objects into one, and then hides all of it but the interface.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use object::ObjectSection;
use object::elf::SHT_PROGBITS;
use tailor_model::ir::names;
use tailor_model::symbols;

use super::elf::{self, Definition, Use};
use super::interface::Interface;
use super::split::{Build, Linked};
use crate::driver::response;
use crate::toolchain::{self, Tool};

/// The records of functions above the baseline would make equal code differ. The rest is for a link of its own.
const DISCARDED: [&str; 4] = [names::TARGET_RECORDS.text, ".llvmbc", ".llvmcmd", ".llvm_addrsig"];

/// The symbols at the ends of a copy's part of an array of constructors or destructors, less the copy's suffix.
pub fn bounds(array: &str) -> [String; 2] {
    ["start", "stop"].map(|end| format!("__tailor_{end}{array}"))
}

/// Where the C library no longer finds it.
fn moved(array: &str) -> String {
    format!(".data.rel.ro{array}")
}

/// Its sections that are not ordinary.
pub fn sections(build: &Build) -> BTreeSet<&str> {
    build.parts(false).flat_map(|part| &part.symbols.sections).map(String::as_str).collect()
}

/// A build's own objects, ready to be linked.
pub struct Gathered<'a> {
    build: &'a Build,
    folder: PathBuf,
    arguments: Vec<OsString>,
}

/// Groups are dissolved, since the final link would keep one copy's for all.
pub fn gather<'a>(
    build: &'a Build,
    interface: &Interface,
    linked: Linked,
    folder: PathBuf,
) -> Result<Gathered<'a>> {
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("script"), script(build)?)?;
    let mut arguments: Vec<OsString> =
        ["-r", "--force-group-allocation", "-T", "script"].map(Into::into).into();
    arguments.extend(interface.all().map(|it| format!("--undefined={}", it.name).into()));
    for source in &build.sources {
        let is_own = source.parts.iter().all(|part| !part.is_shared);
        if is_own && !source.is_whole && source.parts.iter().all(|part| part.member.is_rusts()) {
            arguments.push(std::path::absolute(&source.path)?.into());
            continue;
        }
        for part in source.parts.iter().filter(|part| !part.is_shared) {
            let name = format!("{}-{}", arguments.len(), part.member.name.replace('/', "_"));
            fs::write(folder.join(&name), &part.member.data)?;
            // Nothing refers to an archive's constructors.
            match source.is_whole || (linked == Linked::Archive && part.member.is_rusts()) {
                true => arguments.push(name.into()),
                false => arguments.extend(["--start-lib", &name, "--end-lib"].map(Into::into)),
            }
        }
    }
    Ok(Gathered { build, folder, arguments })
}

impl Gathered<'_> {
    fn link(&self, flags: &[&str], output: &str) -> Result<Vec<u8>> {
        let added = flags.iter().chain(&["-o", output]).map(OsString::from).collect();
        run(toolchain::LLD, &[self.arguments.clone(), added].concat(), &self.folder)
            .with_context(|| format!("cannot link the copy for {}", self.build.name()))?;
        Ok(fs::read(self.folder.join(output))?)
    }

    /// What can run of it, for comparing. lld drops the unwind tables too, so this is no use otherwise.
    pub fn essence(&self) -> Result<Vec<u8>> {
        self.link(&["--gc-sections", "--strip-debug"], "essence.o")
    }

    pub fn seal(&self, interface: &Interface, suffix: &str, output: &Path) -> Result<()> {
        let aliased = || interface.all().filter(|it| it.is_code && has_one_address(it));
        let mut aliases = String::new();
        for Definition { name, .. } in aliased() {
            ensure!(
                !name.contains('"'),
                "-fclone-reparse cannot export '{name}', because of its name"
            );
            writeln!(aliases, r#""{name}.{suffix}" = "{name}";"#)?;
        }
        fs::write(self.folder.join("aliases"), aliases)?;
        let mut whole = self.link(&["-T", "aliases"], "whole.o")?;
        elf::copy_sizes(
            &mut whole,
            aliased().map(|it| (&*it.name, format!("{}.{suffix}", it.name))),
        )?;
        fs::write(self.folder.join("whole.o"), &whole)?;
        let edits = edits(self.build, interface, suffix, &object::File::parse(&*whole)?)?;
        let files = ["whole.o".into(), output.into()];
        let arguments: Vec<_> = edits.into_iter().map(OsString::from).chain(files).collect();
        run(toolchain::OBJCOPY, &arguments, &self.folder)
    }
}

/// Gives the copy its own ends of each array and registry.
fn script(build: &Build) -> Result<String> {
    let mut text = format!("SECTIONS {{\n/DISCARD/ : {{ *({}) }}\n", DISCARDED.join(" "));
    for name in sections(build) {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_.-$".contains(c);
        ensure!(
            name.chars().all(is_plain),
            "-fclone-reparse cannot part the section {name:?} by level, because of its name"
        );
        let (output, [start, stop]) = match elf::use_of(name) {
            Use::Array { .. } => (moved(name), bounds(name)),
            _ => (name.to_owned(), ["start", "stop"].map(|end| format!("__{end}_{name}"))),
        };
        writeln!(text, r#""{output}" 0 : {{ "{start}" = .; KEEP(*("{name}")) "{stop}" = .; }}"#)?;
    }
    Ok(text + "}\n")
}

/// Whether the copy's own references to a function lead to the entry, so that its address is the same as for C.
/// Nothing compares the allocator's, which is called too often for that.
pub fn has_one_address(function: &Definition) -> bool {
    !symbols::is_rust(&function.name)
}

/// The copy's functions and bounds get its suffix. A level's code gets a section by which `tailor inspect`
/// knows it, and its registries get names that no tool takes for the baseline's.
fn edits(
    build: &Build,
    interface: &Interface,
    suffix: &str,
    file: &object::File,
) -> Result<Vec<String>> {
    let mut arguments = Vec::new();
    let (aliased, others): (Vec<_>, Vec<_>) =
        interface.all().filter(|it| it.is_code).partition(|it| has_one_address(it));
    for Definition { name, .. } in aliased {
        arguments.extend(
            [name.clone(), format!("{name}.{suffix}")]
                .map(|it| format!("--keep-global-symbol={it}")),
        );
        arguments.push(format!("--weaken-symbol={name}"));
    }
    let mut renamed: Vec<_> = others.into_iter().map(|it| it.name.clone()).collect();
    for array in sections(build).into_iter().filter(|it| elf::use_of(it) != Use::Registry) {
        arguments.push(format!("--set-section-type={}={SHT_PROGBITS}", moved(array)));
        renamed.extend(bounds(array));
    }
    for name in renamed {
        ensure!(!name.contains('='), "-fclone-reparse cannot export '{name}', because of its name");
        arguments.push(format!("--redefine-sym={name}={name}.{suffix}"));
        arguments.push(format!("--keep-global-symbol={name}"));
        arguments.push(format!("--set-symbol-visibility={name}=hidden"));
    }
    for variable in interface.all().filter(|it| !it.is_code) {
        arguments.push(format!("--keep-global-symbol={}", variable.name));
        arguments
            .extend(build.level.as_ref().map(|_| format!("--weaken-symbol={}", variable.name)));
    }
    // With no symbol to keep, it would keep all.
    arguments.push(format!("--keep-global-symbol={suffix}"));
    if let Some(level) = &build.level {
        let mut seen = BTreeSet::new();
        for section in elf::loaded(file) {
            let name = section.name()?;
            let new = match elf::use_of(name) {
                _ if elf::is_code(&section) => [names::COPY_TEXT.text, &level.suffix()].concat(),
                Use::Registry => format!("{name}.{}", level.suffix()),
                _ => continue,
            };
            let is_new = !name.contains(['=', ',']) && seen.insert(name);
            arguments.extend(is_new.then(|| format!("--rename-section={name}={new}")));
        }
    }
    Ok(arguments)
}

fn run(tool: Tool, arguments: &[OsString], folder: &Path) -> Result<()> {
    fs::write(folder.join("arguments"), response::join(arguments))?;
    let done = Command::new(tool.find()?).arg("@arguments").current_dir(folder).output();
    let done = done.with_context(|| format!("cannot run {}", tool.name))?;
    ensure!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr).trim());
    Ok(())
}
