//! What joining needs to know of an object.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use object::elf::{SHF_ALLOC, SHF_EXECINSTR, SHF_GROUP, SHF_MERGE, STV_DEFAULT, STV_PROTECTED};
use object::{
    File, Object, ObjectSection, ObjectSymbol, Relocation, RelocationTarget, Section, SectionFlags,
    Symbol, SymbolFlags,
};

/// The arrays of functions that the C library calls, and whether it calls them from the end.
const ARRAYS: [(&str, bool); 5] = [
    (".preinit_array", false),
    (".init_array", false),
    (".fini_array", true),
    (".ctors", true),
    (".dtors", false),
];

/// How the names start of the sections that no program walks. LLVM's own are for all copies at once.
const ORDINARY: [&str; 19] = [
    ".text",
    ".ltext",
    ".rodata",
    ".lrodata",
    ".srodata",
    ".data",
    ".ldata",
    ".sdata",
    ".bss",
    ".lbss",
    ".sbss",
    ".tdata",
    ".tbss",
    ".eh_frame",
    ".gcc_except_table",
    ".note",
    ".debug",
    ".tailor.",
    "__llvm_",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Ordinary,
    Array {
        is_backward: bool,
    },
    /// The program or a tool may walk it, as `linkme` does.
    Registry,
}

pub fn use_of(section: &str) -> Use {
    let is_part = |name| {
        section.strip_prefix(name).is_some_and(|it: &str| it.is_empty() || it.starts_with('.'))
    };
    match ARRAYS.into_iter().find(|&(name, _)| is_part(name)) {
        Some((_, is_backward)) => Use::Array { is_backward },
        None if ORDINARY.iter().any(|start| section.starts_with(start)) => Use::Ordinary,
        None => Use::Registry,
    }
}

fn has_flag(section: &Section, flag: u32) -> bool {
    matches!(section.flags(), SectionFlags::Elf { sh_flags } if sh_flags & u64::from(flag) != 0)
}

pub fn is_code(section: &Section) -> bool {
    has_flag(section, SHF_EXECINSTR)
}

pub fn loaded<'d, 'f>(file: &'f File<'d>) -> impl Iterator<Item = Section<'d, 'f>> {
    file.sections().filter(|section| has_flag(section, SHF_ALLOC))
}

#[derive(Clone)]
pub struct Definition {
    pub name: String,
    pub is_code: bool,
    pub is_visible: bool,
    pub is_weak: bool,
}

#[derive(Default)]
pub struct Symbols {
    pub defined: Vec<Definition>,
    pub needed: Vec<String>,
    /// Its sections that are not ordinary.
    pub sections: BTreeSet<String>,
    /// The registries that it adds to or walks. A group's section is the same in every object, so it is none.
    pub registries: BTreeSet<String>,
}

impl Symbols {
    pub fn of(file: &File) -> Result<Self> {
        let mut found = Self::default();
        for symbol in file.symbols().filter(|symbol| symbol.is_global()) {
            let name = symbol.name()?.to_owned();
            if symbol.is_undefined() {
                let bounded = name.strip_prefix("__start_").or(name.strip_prefix("__stop_"));
                found.registries.extend(bounded.map(str::to_owned));
                found.needed.push(name);
                continue;
            }
            let section =
                symbol.section_index().map(|index| file.section_by_index(index)).transpose()?;
            let is_visible = matches!(symbol.flags(), SymbolFlags::Elf { st_other, .. }
                if [STV_DEFAULT, STV_PROTECTED].contains(&(st_other & 3)));
            let is_code = section.as_ref().is_some_and(is_code);
            found.defined.push(Definition { name, is_code, is_visible, is_weak: symbol.is_weak() });
        }
        for section in loaded(file) {
            let name = section.name()?;
            if has_flag(&section, SHF_GROUP) {
                found.registries.remove(name);
            } else if use_of(name) == Use::Registry {
                found.registries.insert(name.to_owned());
            }
            found.sections.extend((use_of(name) != Use::Ordinary).then(|| name.to_owned()));
        }
        found.registries.retain(|name| use_of(name) == Use::Registry);
        Ok(found)
    }
}

/// Equal for objects that load the same bytes. Only the symbols that `counts` accepts must have the same names.
pub fn likeness(file: &File, counts: impl Fn(&str) -> bool) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    let ranks: HashMap<_, _> = loaded(file).zip(0..).map(|(it, rank)| (it.index(), rank)).collect();
    let place =
        |symbol: &Symbol| (symbol.section_index().and_then(|it| ranks.get(&it)), symbol.address());
    for section in loaded(file) {
        let name = section.name()?;
        let name = (use_of(name) != Use::Ordinary).then_some(name);
        (name, section.flags(), section.align(), section.size(), section.data()?).hash(&mut hasher);
        for (offset, relocation) in section.relocations() {
            (offset, relocation.flags(), relocation.addend()).hash(&mut hasher);
            if let Some(symbol) = target(file, &relocation)? {
                let name = symbol.name()?;
                let name =
                    (symbol.is_undefined() || (symbol.is_global() && counts(name))).then_some(name);
                (name, place(&symbol)).hash(&mut hasher);
            }
        }
    }
    for symbol in file.symbols().filter(|symbol| symbol.is_global() && !symbol.is_undefined()) {
        let name = symbol.name()?;
        counts(name).then(|| (name, place(&symbol), symbol.is_weak()).hash(&mut hasher));
    }
    Ok(hasher.finish())
}

/// Gives each second symbol the size of the first. A backtrace needs that, and a linker script's symbol lacks it.
pub fn copy_sizes<'a>(
    data: &mut [u8],
    pairs: impl Iterator<Item = (&'a str, String)>,
) -> Result<()> {
    let file = File::parse(&*data)?;
    let table = file.section_by_name(".symtab").and_then(|it| it.file_range()).map_or(0, |it| it.0);
    // The size of a symbol's entry, and where its size lies in that.
    let (entry, field) = if file.is_64() { (24, 16..24) } else { (16, 8..12) };
    let globals = file.symbols().filter(|symbol| symbol.is_global());
    let places: HashMap<_, _> =
        globals.filter_map(|it| Some((it.name().ok()?, it.index().0))).collect();
    let table = usize::try_from(table)?;
    let place = |name: &str| Some(table + entry * places.get(name)?);
    let moves: Vec<_> = pairs.filter_map(|(from, to)| place(from).zip(place(&to))).collect();
    for (from, to) in moves {
        data.copy_within(from + field.start..from + field.end, to + field.start);
    }
    Ok(())
}

fn target<'d, 'f>(file: &'f File<'d>, relocation: &Relocation) -> Result<Option<Symbol<'d, 'f>>> {
    let RelocationTarget::Symbol(index) = relocation.target() else { return Ok(None) };
    Ok(Some(file.symbol_by_index(index)?))
}

/// A variable's first value, with what its pointers lead to.
#[derive(PartialEq)]
pub enum Value {
    Bytes {
        bytes: Vec<u8>,
        size: u64,
        align: u64,
        pointers: Vec<(u64, i64, Value)>,
    },
    /// A symbol, which means the same to all copies only if they share it.
    Named(String),
    /// Code or a variable of one copy.
    Private,
}

impl Value {
    pub fn of(file: &File, symbol: &Symbol) -> Result<Self> {
        match symbol.section_index() {
            Some(index) => {
                Self::part(file, &file.section_by_index(index)?, symbol.address(), symbol.size(), 0)
            }
            // A common or absolute symbol.
            None => Ok(Self::Bytes {
                bytes: Vec::new(),
                size: symbol.size(),
                align: symbol.address(),
                pointers: Vec::new(),
            }),
        }
    }

    fn part(file: &File, section: &Section, start: u64, size: u64, depth: u32) -> Result<Self> {
        /// Constants may point at one another in a circle.
        const MAX_DEPTH: u32 = 8;
        let bytes = section.data_range(start, size)?.unwrap_or_default().to_vec();
        let mut pointers = Vec::new();
        for (offset, relocation) in
            section.relocations().filter(|it| (start..start + size).contains(&it.0))
        {
            let Some(symbol) = target(file, &relocation)? else { continue };
            let home =
                symbol.section_index().map(|index| file.section_by_index(index)).transpose()?;
            let at = symbol.address().wrapping_add_signed(relocation.addend());
            let (addend, value) = match home.filter(|home| is_nameless(home) && depth < MAX_DEPTH) {
                Some(home) if has_flag(&home, SHF_MERGE) && !relocation.has_implicit_addend() => {
                    (0, Self::part(file, &home, at, literal_size(&home, at)?, depth + 1)?)
                }
                Some(home) => {
                    (at.cast_signed(), Self::part(file, &home, 0, home.size(), depth + 1)?)
                }
                None if symbol.is_global() => {
                    (relocation.addend(), Self::Named(symbol.name()?.into()))
                }
                None => (0, Self::Private),
            };
            pointers.push((offset - start, addend, value));
        }
        Ok(Self::Bytes { bytes, size, align: section.align(), pointers })
    }

    /// Whether all that it leads to is a constant, or a symbol for which `is_common` holds.
    pub fn leads_only_to(&self, is_common: &impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Bytes { pointers, .. } => pointers.iter().all(|it| it.2.leads_only_to(is_common)),
            Self::Named(name) => is_common(name),
            Self::Private => false,
        }
    }
}

/// Whether it holds constants whose address means nothing.
fn is_nameless(section: &Section) -> bool {
    let name = section.name().unwrap_or_default();
    let is_constant = name.starts_with(".rodata") || name.starts_with(".data.rel.ro");
    is_constant && (has_flag(section, SHF_MERGE) || name.contains("anon.") || name.contains("..L"))
}

/// From an offset to the end of the literal, in a section such as `.rodata.cst16` or `.rodata.str1.1`.
fn literal_size(section: &Section, at: u64) -> Result<u64> {
    let (name, rest) = (section.name()?, section.size().saturating_sub(at));
    if let Some(size) = name.strip_prefix(".rodata.cst").and_then(|it| it.parse::<u64>().ok()) {
        return Ok(size - at % size);
    }
    let text = section.data_range(at, rest)?.filter(|_| name.starts_with(".rodata.str1."));
    Ok(text.and_then(|text| memchr::memchr(0, text)).map_or(rest, |end| end as u64 + 1))
}
