//! Reads the records of cloned functions out of a file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::archive::ArchiveFile;
use object::{
    FileKind, Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget, elf,
};
use tailor_model::record::{Record, SECTION};

/// An ELF file, alone or in an archive.
pub struct Member {
    /// Its name in the archive.
    pub name: Option<String>,
    /// Each version of each cloned function, with its size.
    pub records: Vec<(Record, u32)>,
}

pub fn members(path: &Path) -> Result<Vec<Member>> {
    let data = std::fs::read(path)?;
    if !data.starts_with(b"!<arch>\n") && !data.starts_with(b"!<thin>\n") {
        return Ok(vec![Member { name: None, records: records(&data)? }]);
    }
    let archive = ArchiveFile::parse(&*data).context("the archive is truncated or damaged")?;
    let mut members = Vec::new();
    for member in archive.members() {
        let member = member.context("the archive is truncated or damaged")?;
        let name = String::from_utf8_lossy(member.name()).into_owned();
        let read = || {
            if member.is_thin() {
                return records(&std::fs::read(path.with_file_name(&name))?);
            }
            records(member.data(&*data).context("the archive is truncated")?)
        };
        members.push(Member {
            records: read().with_context(|| format!("member {name}"))?,
            name: Some(name),
        });
    }
    Ok(members)
}

fn records(data: &[u8]) -> Result<Vec<(Record, u32)>> {
    if data.starts_with(b"BC\xc0\xde") {
        bail!("this is LLVM bitcode, which has no sizes yet; inspect the linked program");
    }
    ensure!(data.starts_with(b"\x7fELF"), "this is not an ELF file or an archive");
    let damaged = "the ELF file is truncated or damaged";
    FileKind::parse(data).context(damaged)?;
    let file = object::File::parse(data).context(damaged)?;
    let mut records = Vec::new();
    for section in file.sections().filter(|section| section.name() == Ok(SECTION)) {
        records.extend(Record::decode_section(&relocated(&file, &section).context(damaged)?)?);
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
