//! Reads the records of cloned functions out of a file.

pub mod coff;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::archive::ArchiveFile;
use object::{
    BinaryFormat, FileKind, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget,
    elf,
};
use tailor_model::record::{Record, SECTION};

/// An ELF, PE or COFF file, alone or in an archive.
pub struct Member {
    /// Its name in the archive.
    pub name: Option<String>,
    /// Each version of each cloned function, with its size.
    pub records: Vec<(Record, u32)>,
}

fn is_archive(data: &[u8]) -> bool {
    data.starts_with(b"!<arch>\n") || data.starts_with(b"!<thin>\n")
}

/// Whether a file that starts with these bytes holds machine code, or is an archive of such files.
pub fn is_compiled(head: &[u8]) -> bool {
    // A COFF object for x86-64 has no magic but its machine, and no optional header.
    let is_coff = head.starts_with(b"\x64\x86") && head.get(16..18) == Some(&[0; 2]);
    let is_windows =
        matches!(FileKind::parse(head), Ok(FileKind::Pe32 | FileKind::Pe64 | FileKind::CoffBig));
    is_archive(head) || head.starts_with(b"\x7fELF") || is_coff || is_windows
}

/// Visits a file, or each member of an archive with its name.
pub fn each_object(
    path: &Path,
    data: &[u8],
    mut visit: impl FnMut(Option<&str>, &[u8], &object::File) -> Result<()>,
) -> Result<()> {
    if !is_archive(data) {
        return visit(None, data, &parse(data)?);
    }
    let damaged = "the archive is truncated or damaged";
    for member in ArchiveFile::parse(data).context(damaged)?.members() {
        let member = member.context(damaged)?;
        let name = String::from_utf8_lossy(member.name());
        let mut read = || {
            let contents = match member.is_thin() {
                true => &std::fs::read(path.with_file_name(&*name))?,
                false => member.data(data).context("the archive is truncated")?,
            };
            // An import library's entries hold no code.
            match FileKind::parse(contents) {
                Ok(FileKind::CoffImport) => Ok(()),
                _ => visit(Some(&name), contents, &parse(contents)?),
            }
        };
        read().with_context(|| format!("member {name}"))?;
    }
    Ok(())
}

fn parse(data: &[u8]) -> Result<object::File<'_>> {
    if data.starts_with(b"BC\xc0\xde") {
        bail!("this is LLVM bitcode, which has no sizes yet; inspect the linked program");
    }
    ensure!(
        is_compiled(data) || data.starts_with(b"MZ"),
        "this is not an ELF file, a PE file or an archive"
    );
    let format = if data.starts_with(b"\x7fELF") { "ELF" } else { "PE" };
    object::File::parse(data).with_context(|| format!("the {format} file is truncated or damaged"))
}

pub fn members(path: &Path) -> Result<Vec<Member>> {
    members_of(path, &std::fs::read(path)?)
}

pub fn members_of(path: &Path, data: &[u8]) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    each_object(path, data, |name, _, file| {
        let records = match file.format() {
            BinaryFormat::Elf => records(file)?,
            _ => coff::records(file).context("the PE file is truncated or damaged")?,
        };
        members.push(Member { name: name.map(str::to_owned), records });
        Ok(())
    })?;
    Ok(members)
}

fn records(file: &object::File) -> Result<Vec<(Record, u32)>> {
    let damaged = "the ELF file is truncated or damaged";
    let mut records = Vec::new();
    for section in file.sections().filter(|section| section.name() == Ok(SECTION)) {
        records.extend(Record::decode_section(&relocated(file, &section).context(damaged)?)?);
    }
    Ok(records)
}

/// A section's bytes. A RISC-V linker may yet shrink code, so in an object each size is still a
/// pair of relocations: one adds the function's end, and one subtracts its start.
fn relocated(file: &object::File, section: &object::Section) -> Option<Vec<u8>> {
    let mut data = section.data().ok()?.to_vec();
    let is_risc_v = file.architecture() == object::Architecture::Riscv64;
    for (offset, relocation) in section
        .relocations()
        .filter(|_| is_risc_v && file.kind() == object::ObjectKind::Relocatable)
    {
        let apply = match relocation.flags() {
            RelocationFlags::Elf { r_type: elf::R_RISCV_ADD32 } => u32::wrapping_add,
            RelocationFlags::Elf { r_type: elf::R_RISCV_SUB32 } => u32::wrapping_sub,
            _ => continue,
        };
        let RelocationTarget::Symbol(symbol) = relocation.target() else { continue };
        let address = file.symbol_by_index(symbol).ok()?.address();
        let field = data.get_mut(usize::try_from(offset).ok()?..)?.first_chunk_mut()?;
        *field = apply(u32::from_le_bytes(*field), address.try_into().ok()?).to_le_bytes();
    }
    Some(data)
}
