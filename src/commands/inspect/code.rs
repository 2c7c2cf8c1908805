//! The machine code in a file, and the parts of it that may go above the baseline.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result};
use object::{
    BinaryFormat, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationTarget, SectionKind,
    SymbolKind,
};
use tailor_model::ir::{Routine, names};
use tailor_model::record::{Record, SECTION, TARGETS_SECTION};
use tailor_model::target::DEFAULT;

/// How the names start of the sections that hold only code behind a test of the CPU.
const EXEMPT_SECTIONS: [&str; 4] = [
    Routine::FUSED_SECTIONS,
    names::COPY_TEXT.text,
    names::COFF_CLONES.text,
    names::COFF_TARGETS.text,
];

/// One section of code.
pub struct Code<'d> {
    pub name: String,
    pub address: u64,
    pub bytes: &'d [u8],
    /// Each function's name and size, by its address.
    functions: BTreeMap<u64, (&'d str, u64)>,
    /// The end of each clone and each function with its own target, by its start.
    exempt: BTreeMap<u64, u64>,
    index: object::SectionIndex,
}

impl<'d> Code<'d> {
    pub fn all(file: &object::File<'d>) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        for section in file.sections().filter(|section| section.kind() == SectionKind::Text) {
            all.push(Self {
                name: section.name()?.to_owned(),
                address: section.address(),
                bytes: without_constructors(file, section.data()?),
                functions: BTreeMap::new(),
                exempt: BTreeMap::new(),
                index: section.index(),
            });
        }
        let symbols = file.dynamic_symbols().chain(file.symbols());
        for symbol in symbols.filter(|symbol| symbol.kind() == SymbolKind::Text) {
            if let Some(code) = symbol.section_index().and_then(|index| by_index(&mut all, index)) {
                code.functions.insert(symbol.address(), (symbol.name()?, symbol.size()));
            }
        }
        for section in file.sections() {
            if let Ok(name @ (SECTION | TARGETS_SECTION)) = section.name() {
                read_exemptions(file, &section, &mut all)
                    .with_context(|| format!("section {name}"))?;
            }
        }
        Ok(all)
    }

    pub fn is_exempt(&self, address: u64) -> bool {
        EXEMPT_SECTIONS.iter().any(|it| self.name.starts_with(it))
            || self.exempt.range(..=address).next_back().is_some_and(|(_, &end)| address < end)
    }

    pub fn function_at(&self, address: u64) -> Option<&'d str> {
        let (start, &(name, size)) = self.functions.range(..=address).next_back()?;
        (size == 0 || address - start < size).then_some(name)
    }

    /// The section, cut wherever an instruction is known to start.
    pub fn pieces(&self) -> Vec<(u64, &'d [u8])> {
        let known = self.functions.keys().chain(self.exempt.keys()).chain(self.exempt.values());
        let offsets =
            known.filter_map(|address| usize::try_from(address.checked_sub(self.address)?).ok());
        let mut cuts: Vec<_> = offsets.filter(|&offset| offset < self.bytes.len()).collect();
        cuts.extend([0, self.bytes.len()]);
        cuts.sort_unstable();
        let piece =
            |cut: &[usize]| (self.address.wrapping_add(cut[0] as u64), &self.bytes[cut[0]..cut[1]]);
        cuts.windows(2).map(piece).collect()
    }

    fn addresses(&self) -> Range<u64> {
        self.address..self.address.saturating_add(self.bytes.len() as u64)
    }
}

/// MinGW's linkers end the code with lists of constructors and destructors, each between -1 and 0.
fn without_constructors<'d>(file: &object::File, code: &'d [u8]) -> &'d [u8] {
    let base = file.relative_address_base();
    let words = code.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).enumerate().rev();
    let listed = words.take_while(|&(_, word)| {
        [0, u64::MAX].contains(&word) || word.wrapping_sub(base) < 1 << 31
    });
    let first = listed
        .filter(|&(_, word)| word == u64::MAX)
        .last()
        .filter(|_| file.format() == BinaryFormat::Pe);
    first.map_or(code, |(index, _)| &code[..8 * index])
}

fn by_index<'a, 'd>(
    all: &'a mut [Code<'d>],
    index: object::SectionIndex,
) -> Option<&'a mut Code<'d>> {
    let position = all.binary_search_by_key(&index.0, |code| code.index.0).ok()?;
    all.get_mut(position)
}

fn read_exemptions(file: &object::File, section: &object::Section, all: &mut [Code]) -> Result<()> {
    let data = section.data()?;
    let relocations: Vec<_> = section.relocations().collect();
    let mut offset = 0;
    for (record, size) in Record::decode_section(data)? {
        let fields = record.encode();
        let rest = data.get(offset..).context("a record is damaged")?;
        // The address has 32 or 64 bits, and the size lies between it and the fields.
        let relative = match rest.get(8..).is_some_and(|rest| rest.starts_with(&fields)) {
            true => rest.first_chunk().map(|&bytes| (i64::from(i32::from_le_bytes(bytes)), 8)),
            false => rest.first_chunk().map(|&bytes| (i64::from_le_bytes(bytes), 12)),
        };
        let (relative, head) = relative.context("a record is damaged")?;
        let place = if file.kind() == ObjectKind::Relocatable {
            let mut here = relocations.iter().filter(|(at, _)| *at == offset as u64);
            here.find_map(|(_, relocation)| {
                let RelocationTarget::Symbol(symbol) = relocation.target() else { return None };
                let symbol = file.symbol_by_index(symbol).ok()?;
                let index = symbol.section_index().filter(|&index| index != section.index())?;
                let addend =
                    if relocation.has_implicit_addend() { relative } else { relocation.addend() };
                Some((index, symbol.address().wrapping_add_signed(addend)))
            })
        } else {
            let start = section.address().wrapping_add(offset as u64).wrapping_add_signed(relative);
            all.iter()
                .find(|code| code.addresses().contains(&start))
                .map(|code| (code.index, start))
        };
        offset += head + fields.len();

        let is_fallback = record.target == DEFAULT && section.name() == Ok(SECTION);
        if let Some((index, start)) = place.filter(|_| !is_fallback)
            && let Some(code) = by_index(all, index)
        {
            // Where the linker may yet shrink code, only the symbol has a size.
            let size = code.functions.get(&start).map_or(0, |&(_, size)| size).max(size.into());
            code.exempt.insert(start, start.saturating_add(size));
        }
    }
    Ok(())
}
