//! The records of a PE image or a COFF object, which hold no sizes.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Context, Result};
use object::{
    File, Object, ObjectKind, ObjectSection, ObjectSymbol, RelocationTarget, Section, SectionIndex,
};
use tailor_model::ir::names;
use tailor_model::record::Record;

/// A section's name, without what orders the parts of it in an object.
pub fn group<'d>(section: &Section<'d, '_>) -> &'d str {
    section.name().unwrap_or_default().split('$').next().unwrap_or_default()
}

pub fn records(file: &File) -> Result<Vec<(Record, u32)>> {
    let mut placed = Vec::new();
    for section in file.sections().filter(|it| group(it) == names::COFF_RECORDS.text) {
        let (data, relocations) =
            (section.data()?, section.relocations().collect::<HashMap<_, _>>());
        for (record, offset) in Record::decode_padded(data)? {
            let stored =
                u64::from_le_bytes(*data[offset..].first_chunk().context("a record is cut short")?);
            let target = relocations.get(&(offset as u64)).map(|it| it.target());
            placed.push((record, place(file, target, stored)));
        }
    }
    let starts: BTreeSet<_> =
        placed.iter().filter_map(|(_, place)| *place).map(|(index, at)| (index.0, at)).collect();
    let size = |(index, start): (SectionIndex, u64)| {
        let section = file.section_by_index(index).ok()?;
        let is_ours =
            [names::COFF_CLONES, names::COFF_FALLBACKS].iter().any(|it| it.text == group(&section));
        let next = starts.range((index.0, start.checked_add(1)?)..=(index.0, u64::MAX)).next();
        let end = next.map_or(section.address().checked_add(section.size())?, |&(_, next)| next);
        u32::try_from(end.checked_sub(start)?).ok().filter(|_| is_ours)
    };
    Ok(placed
        .into_iter()
        .map(|(record, place)| (record, place.and_then(size).unwrap_or(0)))
        .collect())
}

/// The section and address of a record's function.
fn place(
    file: &File,
    target: Option<RelocationTarget>,
    stored: u64,
) -> Option<(SectionIndex, u64)> {
    if file.kind() != ObjectKind::Relocatable {
        let holds =
            |it: &Section| stored.checked_sub(it.address()).is_some_and(|at| at < it.size());
        return Some((file.sections().find(holds)?.index(), stored));
    }
    let RelocationTarget::Symbol(index) = target? else { return None };
    let symbol = file.symbol_by_index(index).ok()?;
    Some((symbol.section_index()?, symbol.address().checked_add(stored)?))
}
