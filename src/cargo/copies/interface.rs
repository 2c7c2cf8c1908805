//! The symbols by which anything outside the copies reaches them.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, bail};
use object::{Object, ObjectSymbol};
use tailor_model::symbols;

use super::elf::{Definition, Value};
use super::seal::has_one_address;
use super::split::{Build, Linked, Part};

pub struct Entry {
    /// The baseline's.
    pub definition: Definition,
    /// The product would lack something without it. Otherwise it is only offered, as a program's `no_mangle` symbols are.
    is_required: bool,
}

pub struct Interface(BTreeMap<String, Entry>);

impl Interface {
    /// That of the baseline, which a plain build has too.
    pub fn of(builds: &[Build], linked: Linked) -> Result<Self> {
        let needed: HashSet<_> = builds[0].parts(true).flat_map(|it| &it.symbols.needed).collect();
        let mut entries = BTreeMap::new();
        for part in builds[0].parts(false) {
            for definition in &part.symbols.defined {
                let is_needed = needed.contains(&definition.name) || is_runtimes(&definition.name);
                let is_offered = is_offered(part, definition, linked);
                if is_needed || is_offered {
                    let is_required =
                        is_needed || (linked != Linked::Program && !definition.is_weak);
                    let entry = Entry { definition: definition.clone(), is_required };
                    entries.entry(definition.name.clone()).or_insert(entry);
                }
            }
        }
        let mut interface = Self(entries);
        for build in &builds[1..] {
            let defined = build.parts(false).flat_map(|part| &part.symbols.defined);
            let kinds: HashMap<_, _> = defined.map(|it| (&it.name, it.is_code)).collect();
            let lacks = |it: &Definition| kinds.get(&it.name) != Some(&it.is_code);
            interface.drop_or_refuse(
                lacks,
                &format!("the copy for {} does not define it", build.name()),
            )?;
        }
        Ok(interface)
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub fn all(&self) -> impl Iterator<Item = &Definition> {
        self.0.values().map(|entry| &entry.definition)
    }

    /// All copies use the baseline's variables, so each must start the same, and lead into no one copy.
    pub fn keep_common_data(&mut self, objects: &[(&str, object::File)]) -> Result<()> {
        let mut values = Vec::new();
        for (_, file) in objects {
            let mut own = HashMap::new();
            for symbol in file.symbols().filter(|it| it.is_global() && !it.is_undefined()) {
                if self.0.get(symbol.name()?).is_some_and(|entry| !entry.definition.is_code) {
                    own.insert(symbol.name()?, Value::of(file, &symbol)?);
                }
            }
            values.push(own);
        }
        let globals = objects.iter().flat_map(|(_, file)| file.symbols());
        let defined: HashSet<_> = globals
            .filter(|it| it.is_global() && !it.is_undefined())
            .filter_map(|it| it.name().ok())
            .collect();
        let mut count = usize::MAX;
        while self.0.len() < count {
            count = self.0.len();
            let common: HashSet<_> = self
                .all()
                .filter(|it| !it.is_code || has_one_address(it))
                .map(|it| it.name.clone())
                .collect();
            let is_common = |name: &str| common.contains(name) || !defined.contains(name);
            let is_tied = |it: &Definition| {
                values[0].get(&*it.name).is_some_and(|value| !value.leads_only_to(&is_common))
            };
            self.drop_or_refuse(
                is_tied,
                "it points to functions or variables that are not exported, of which each level has its own",
            )?;
            for ((name, _), own) in objects.iter().zip(&values) {
                let differs = |it: &Definition| own.get(&*it.name) != values[0].get(&*it.name);
                self.drop_or_refuse(differs, &format!("it has another size or value for {name}"))?;
            }
        }
        Ok(())
    }

    fn drop_or_refuse(
        &mut self,
        is_unfit: impl Fn(&Definition) -> bool,
        cause: &str,
    ) -> Result<()> {
        let unfit = |entry: &&Entry| entry.is_required && is_unfit(&entry.definition);
        if let Some(Entry { definition, .. }) = self.0.values().find(unfit) {
            let (name, kind) = (
                symbols::qualified(&definition.name),
                if definition.is_code { "function" } else { "variable" },
            );
            bail!("-fclone-reparse cannot export the {kind} '{name}', because {cause}");
        }
        self.0.retain(|_, entry| !is_unfit(&entry.definition));
        Ok(())
    }
}

fn is_offered(part: &Part, definition: &Definition, linked: Linked) -> bool {
    let is_in_reach = part.member.is_rusts() || linked == Linked::Archive;
    is_in_reach && definition.is_visible && !symbols::is_rust(&definition.name)
}

/// Whether the standard library or the profiler refers to it, as to the allocator and the panic handler.
fn is_runtimes(symbol: &str) -> bool {
    symbol.starts_with("__llvm_profile_")
        || (symbol.contains("__rustc")
            && symbols::qualified(symbol).starts_with("__rustc::")
            && !symbol.contains('.'))
}
