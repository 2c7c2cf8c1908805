//! Families of clones, and how they are kept in the IR between passes.
//!
//! A cloned function is a *family*: its *entry*, which keeps the symbol and the address and ends up
//! as the dispatcher; one *version* for each target; and the *fallback*, which holds the original body.

use std::collections::HashMap;

use tailor_llvm::{Function, Metadata};
use tailor_model::features::Knowledge;
use tailor_model::ir::Fact;
use tailor_model::target::{DEFAULT, Target};

use crate::arch::Machine;
use crate::ir::{Attached, Facts, names};
use crate::pass::Context;

/// Metadata that describes the function at the entry's address, and so no version.
const ENTRY_METADATA: [&str; 4] = [names::FAMILY.text, "func_sanitize", "kcfi_type", "type"];

#[derive(Clone)]
pub struct Version<'m> {
    pub target: Target,
    pub function: Function<'m>,
    /// Whether it stays even if its code seems to gain nothing.
    pub is_pinned: bool,
}

#[derive(Clone)]
pub struct Family<'m> {
    pub entry: Function<'m>,
    /// In the order that dispatch tries them.
    pub versions: Vec<Version<'m>>,
    /// The entry itself, until that becomes the dispatcher.
    pub fallback: Function<'m>,
    pub reason: String,
}

impl<'m> Family<'m> {
    pub fn new(entry: Function<'m>, reason: String) -> Self {
        Self { entry, versions: Vec::new(), fallback: entry, reason }
    }

    /// Whether the versions are final, and the entry chooses among them.
    pub fn is_dispatched(&self) -> bool {
        self.fallback != self.entry
    }

    /// The versions and then the fallback.
    pub fn bodies(&self) -> impl Iterator<Item = Function<'m>> {
        self.versions.iter().map(|version| version.function).chain([self.fallback])
    }

    /// The body that dispatch will choose, if `known` decides it.
    pub fn choice(&self, known: &Knowledge) -> Option<Function<'m>> {
        let targets = self.versions.iter().map(|version| version.target.features);
        self.bodies().nth(known.choice(targets)?)
    }

    /// Adds a version, copied from the best body that the target can run.
    pub fn add_version(&mut self, machine: &Machine, target: &Target, is_pinned: bool) {
        let runs = |version: &&Version| target.features.contains(version.target.features);
        let source =
            self.versions.iter().find(runs).map_or(self.fallback, |version| version.function);
        let function = source.duplicate();
        raise(machine, function, target, self.fallback);
        self.add_body(machine, target, function, is_pinned);
    }

    /// Adds a function that is compiled for the target as a version.
    pub fn add_body(
        &mut self,
        machine: &Machine,
        target: &Target,
        function: Function<'m>,
        is_pinned: bool,
    ) {
        self.adopt(function, &target.name, &target.suffix());
        let rank = target.rank(machine.arch);
        let place =
            self.versions.partition_point(|version| version.target.rank(machine.arch) >= rank);
        self.versions.insert(place, Version { target: target.clone(), function, is_pinned });
    }

    /// Moves the original body out of the entry, which is left empty.
    pub fn move_out_fallback(&mut self) {
        self.fallback = self.entry.move_body();
        self.adopt(self.fallback, DEFAULT, DEFAULT);
    }

    fn adopt(&self, body: Function<'m>, target: &str, suffix: &str) {
        body.set_name(&format!("{}.{suffix}", self.entry.name()));
        body.make_local();
        body.move_after(self.entry);
        body.drop_entry_data();
        ENTRY_METADATA.into_iter().for_each(|kind| body.set_metadata(kind, None));
        body.set_fact(names::VERSION, &target.to_owned());
    }

    /// Writes the family into the IR, or takes it out if it has no versions.
    pub fn save(&self) {
        if self.versions.is_empty() {
            return self.forget();
        }
        let module = self.entry.module();
        let function = |function: Function<'m>| Metadata::from(**function);
        let versions = self.versions.iter().map(|version| {
            let pinned = module.int(1).constant(version.is_pinned.into());
            module.metadata_node(&[
                function(version.function),
                module.metadata_text(&version.target.name),
                pinned.into(),
            ])
        });
        let head =
            [function(self.entry), function(self.fallback), module.metadata_text(&self.reason)];
        let node = module.metadata_node(&head.into_iter().chain(versions).collect::<Vec<_>>());
        self.entry.attach(names::FAMILY, node);
    }

    pub fn forget(&self) {
        self.entry.detach(names::FAMILY);
    }

    fn load(
        entry: Function<'m>,
        resolve: &mut impl FnMut(String) -> Option<Target>,
    ) -> Option<Self> {
        let function = |node: &Metadata<'m>| {
            node.as_value()?.as_function().filter(|found| !found.is_declaration())
        };
        let operands = entry.attachment(names::FAMILY)?.operands();
        let [owner, fallback, reason, versions @ ..] = &operands[..] else { return None };
        // LLVM copies metadata along when it specializes or splits a function.
        function(owner).filter(|&owner| owner == entry)?;
        let version = |node: &Metadata<'m>| match &node.operands()[..] {
            [body, name, pinned] => Some(Version {
                function: function(body)?,
                target: resolve(name.as_text()?)?,
                is_pinned: pinned.as_value()?.as_u64()? != 0,
            }),
            _ => None,
        };
        let versions = versions.iter().map(version).collect::<Option<_>>()?;
        Some(Self { entry, versions, fallback: function(fallback)?, reason: reason.as_text()? })
    }
}

/// Gives a copy of the baseline's code a target.
pub fn raise(machine: &Machine, copy: Function, target: &Target, baseline: Function) {
    machine.retarget(copy, target);
    // A library that locks cannot share a variable with instructions that do not.
    let gained = machine.features_of(copy) - machine.features_of(baseline);
    let atomics = gained & machine.arch.set_of(machine.arch.wide_atomics);
    if !atomics.is_empty() {
        copy.set_fact(names::WITHHELD, &machine.arch.names(atomics).map(str::to_owned).collect());
    }
}

/// The unfinished families of a module.
pub struct Families<'m> {
    pub all: Vec<Family<'m>>,
    by_entry: HashMap<Function<'m>, usize>,
    /// The family and the place in it of each body.
    by_body: HashMap<Function<'m>, (usize, usize)>,
}

impl<'m> Families<'m> {
    /// The families and their machine, unless there are none.
    pub fn any<'c>(cx: &'c Context<'_, 'm>) -> Option<(Self, &'c Machine)> {
        cx.module
            .definitions()
            .into_iter()
            .find(|function| function.attachment(names::FAMILY).is_some())?;
        cx.machine().map(|machine| (Self::of(cx, machine), machine))
    }

    /// The same, unless there are no `parts` either.
    pub fn or_parts<'c>(cx: &'c Context<'_, 'm>) -> Option<(Self, &'c Machine)> {
        cx.module.definitions().into_iter().find(|function| function.has_fact(names::VERSION))?;
        cx.machine().map(|machine| (Self::of(cx, machine), machine))
    }

    pub fn of(cx: &Context<'_, 'm>, machine: &Machine) -> Self {
        let mut targets = HashMap::new();
        let mut resolve = |name: String| {
            targets
                .entry(name)
                .or_insert_with_key(|name| machine.targets([name]).ok()?.pop())
                .clone()
        };
        let all: Vec<_> = cx
            .module
            .definitions()
            .into_iter()
            .filter_map(|entry| Family::load(entry, &mut resolve))
            .collect();
        let (mut by_entry, mut by_body) = (HashMap::new(), HashMap::new());
        for (index, family) in all.iter().enumerate() {
            by_entry.insert(family.entry, index);
            by_body.extend(family.bodies().enumerate().map(|(place, body)| (body, (index, place))));
        }
        Self { all, by_entry, by_body }
    }

    pub fn with_entry(&self, entry: Function<'m>) -> Option<&Family<'m>> {
        self.by_entry.get(&entry).map(|&index| &self.all[index])
    }

    /// The entry of the family that a function is a body of, or else the function itself.
    pub fn entry_of(&self, function: Function<'m>) -> Function<'m> {
        self.by_body.get(&function).map_or(function, |&(index, _)| self.all[index].entry)
    }

    /// The clones of loops, and what LLVM has split off the bodies, as it does a coroutine's parts.
    pub fn parts(&self, cx: &Context<'_, 'm>) -> Vec<Function<'m>> {
        let is_part =
            |at: &Function<'m>| at.has_fact(names::VERSION) && !self.by_body.contains_key(at);
        let definitions = cx.module.definitions().into_iter();
        definitions.filter(|at| is_part(at) && !at.has_fact(names::PARSED_BODY)).collect()
    }

    /// What is certain about the CPU wherever a function runs.
    pub fn knowledge(&self, machine: &Machine, function: Function<'m>) -> Knowledge {
        // Until the versions are final, a body may yet have to stand in for those above it.
        let place =
            self.by_body.get(&function).filter(|(index, _)| self.all[*index].is_dispatched());
        let above = place.map_or(&[][..], |&(index, place)| &self.all[index].versions[..place]);
        let lists =
            [names::OUTRANKED_BY, names::REPLACED_AT].map(|list| listed(machine, function, list));
        let above = above.iter().map(|version| &version.target).chain(lists.iter().flatten());
        Knowledge {
            present: machine.features_of(function),
            excluded: above.map(|target| target.features).collect(),
        }
    }
}

/// The targets that a fact of this function lists.
pub fn listed(machine: &Machine, function: Function, list: Fact<Vec<String>>) -> Vec<Target> {
    function.fact(list).and_then(|names| machine.targets(names).ok()).unwrap_or_default()
}

/// Whether a call of this function must run this module's definition, or one that means the same.
pub fn may_bypass(entry: Function) -> bool {
    entry.is_one_definition() || (entry.is_dso_local() && !entry.is_interposable())
}
