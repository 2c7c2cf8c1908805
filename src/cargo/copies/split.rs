//! Parts each build's objects into those that all copies share, such as a C dependency's, and its own.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result};

use super::elf::{self, Symbols, Use};
use super::level::Level;
use crate::cargo::inputs::{Input, Member};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Linked {
    Program,
    /// A file in which others look up symbols.
    Library,
    Archive,
}

pub struct Part {
    pub member: Member,
    pub symbols: Symbols,
    likeness: Option<u64>,
    pub is_shared: bool,
}

pub struct Source {
    pub path: PathBuf,
    pub is_archive: bool,
    pub is_whole: bool,
    pub parts: Vec<Part>,
}

pub struct Build {
    /// None for the baseline.
    pub level: Option<Level>,
    pub sources: Vec<Source>,
}

impl Build {
    pub fn read(level: Option<Level>, inputs: Vec<(PathBuf, bool)>) -> Result<Self> {
        let mut sources = Vec::new();
        for (path, is_whole) in inputs {
            let Input { is_archive, members } = Input::read(&path)?;
            let mut parts = Vec::new();
            for member in members.into_iter().filter(|it| it.is_object() || it.is_bitcode()) {
                let symbols = || Symbols::of(&object::File::parse(&*member.data)?);
                let symbols = symbols().with_context(|| {
                    format!("cannot read {} in {}", member.name, path.display())
                })?;
                parts.push(Part { member, symbols, likeness: None, is_shared: false });
            }
            sources.push(Source { path, is_archive, is_whole, parts });
        }
        Ok(Self { level, sources })
    }

    pub fn name(&self) -> &str {
        self.level.as_ref().map_or("the baseline", |level| &level.name)
    }

    pub fn parts(&self, is_shared: bool) -> impl Iterator<Item = &Part> {
        self.sources.iter().flat_map(|it| &it.parts).filter(move |it| it.is_shared == is_shared)
    }

    fn parts_mut(&mut self) -> impl Iterator<Item = &mut Part> {
        self.sources.iter_mut().flat_map(|source| &mut source.parts)
    }

    /// For each input, what is left of it, unless that is all of it.
    pub fn into_shared(self) -> impl Iterator<Item = Option<Input>> {
        self.sources.into_iter().map(|Source { is_archive, parts, .. }| {
            let is_changed = parts.iter().any(|part| !part.is_shared);
            let members = parts.into_iter().filter(|it| it.is_shared).map(|it| it.member).collect();
            is_changed.then_some(Input { is_archive, members })
        })
    }
}

/// An object is shared if every build has its like, and it touches no data of a copy. Its calls of a copy
/// go through the entries. A link has the standard library apart, but an archive has it among the Rust.
pub fn mark_shared(builds: &mut [Build], linked: Linked) -> Result<()> {
    let mut common: Option<HashSet<u64>> = None;
    for build in builds.iter_mut() {
        let mut own = HashSet::new();
        for part in
            build.parts_mut().filter(|it| linked == Linked::Archive || !it.member.is_rusts())
        {
            part.likeness =
                Some(elf::likeness(&object::File::parse(&*part.member.data)?, |_| true)?);
            own.extend(part.likeness);
        }
        common = Some(common.map_or(own.clone(), |common| &common & &own));
    }
    let mut common = common.unwrap_or_default();
    loop {
        for part in builds.iter_mut().flat_map(Build::parts_mut) {
            part.is_shared = part.likeness.is_some_and(|likeness| common.contains(&likeness));
        }
        let own = || builds.iter().flat_map(|build| build.parts(false));
        let all_data: HashSet<_> = own().flat_map(data).collect();
        // C++ defines an inline variable in each object. Rust does so only with what holds no state.
        let repeated: HashSet<_> =
            own().filter(|it| !it.member.is_rusts()).flat_map(data).collect();
        let registries: HashSet<_> = own().flat_map(|it| &it.symbols.registries).collect();
        // C++'s constructors rely on the order of the link, so all of them stay together.
        let constructs = own().any(has_constructors);
        let is_tied = |part: &&Part| {
            part.symbols.needed.iter().any(|name| all_data.contains(name))
                || (constructs && has_constructors(part))
                || data(part).any(|name| repeated.contains(name))
                || part.symbols.registries.iter().any(|name| registries.contains(name))
        };
        let tied: Vec<_> =
            builds[0].parts(true).filter(is_tied).filter_map(|it| it.likeness).collect();
        if tied.is_empty() {
            return Ok(());
        }
        tied.iter().for_each(|likeness| _ = common.remove(likeness));
    }
}

fn has_constructors(part: &Part) -> bool {
    let is_array = |name: &String| matches!(elf::use_of(name), Use::Array { .. });
    !part.member.is_rusts() && part.symbols.sections.iter().any(is_array)
}

/// Its variables, but for those that the compiler adds and that may exist many times.
fn data(part: &Part) -> impl Iterator<Item = &String> {
    let is_compilers =
        |name: &str| ["DW.ref.", "__tailor_", "__llvm_"].iter().any(|it| name.starts_with(it));
    part.symbols
        .defined
        .iter()
        .filter(move |it| !it.is_code && !is_compilers(&it.name))
        .map(|it| &it.name)
}
