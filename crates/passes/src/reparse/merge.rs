//! Resolves each copy: to its original, to a private symbol, or to a version of a family.

use std::collections::HashMap;

use tailor_llvm::{Function, Global, Linkage, Severity};
use tailor_model::reparse::CURE;
use tailor_model::symbols;
use tailor_model::target::Target;

use super::Linked;
use super::agreement::{Agreement, is_shared};
use super::structors::Structors;
use crate::arch::Machine;
use crate::cloning;
use crate::family::{Family, may_bypass};
use crate::ir::{self, Facts, is_cloned, is_dispatcher, names};
use crate::pass::Context;

const REASON: &str = "-fclone-reparse compiles its file for each level";

struct Merger<'c, 'm> {
    cx: &'c Context<'c, 'm>,
    machine: &'c Machine,
    families: Vec<Family<'m>>,
    by_entry: HashMap<Function<'m>, usize>,
}

/// Resolves a level's declarations, so that the next passes know library functions by name.
pub fn imports(cx: &Context, level: &Linked) {
    if let Some(machine) = cx.machine() {
        Merger::new(cx, machine).merge(level, Global::is_declaration, None);
    }
}

pub fn run(cx: &Context, levels: Vec<Linked>) {
    let Some(machine) = (!levels.is_empty()).then(|| cx.machine()).flatten() else { return };
    // Each level has its own code now, so nothing is left for automatic cloning.
    cx.module.definitions().into_iter().for_each(|function| function.add_fact(names::SETTLED));
    let (mut merger, mut structors) = (Merger::new(cx, machine), Structors::of(cx));
    levels.iter().for_each(|level| merger.merge(level, |_| true, Some(&mut structors)));
    for (entry, body, target) in structors.versions(cx, machine, &levels) {
        merger.add_version(entry, body, target);
    }
    let mut kept = Vec::new();
    for family in &mut merger.families {
        cloning::add_dispatcher(machine, family);
        kept.extend(family.bodies().chain([family.entry]).map(|member| *member));
    }
    cx.module.keep(&kept);
}

impl<'c, 'm> Merger<'c, 'm> {
    fn new(cx: &'c Context<'c, 'm>, machine: &'c Machine) -> Self {
        Self { cx, machine, families: Vec::new(), by_entry: HashMap::new() }
    }

    /// Resolves those copies of a level that `is_due`.
    fn merge(
        &mut self,
        level: &Linked,
        is_due: fn(Global<'m>) -> bool,
        structors: Option<&mut Structors<'m>>,
    ) {
        let module = self.cx.module;
        let (mut copies, mut pairs) = (Vec::new(), Vec::new());
        for (original, name) in level.names.iter().filter(|(_, name)| !name.starts_with("llvm.")) {
            let Some(copy) = level.copy(self.cx, name).filter(|&copy| is_due(copy)) else {
                continue;
            };
            copies.push((copy, name));
            pairs.extend(
                original
                    .as_ref()
                    .and_then(|name| module.symbol(name))
                    .map(|original| (copy, original)),
            );
        }
        let agreement = Agreement::of(self.machine, module, &pairs);
        for (copy, original) in &pairs {
            if let Some(difference) =
                agreement.differences.get(copy).filter(|_| is_shared(*original))
            {
                self.refuse(*original, &format!("{difference} at {}", level.target.name));
            }
        }
        if let Some(structors) = structors {
            structors.take(self.cx, level, &agreement);
        }
        for (copy, name) in copies {
            if let Some(function) = copy.as_function().filter(|function| !function.is_declaration())
            {
                self.fit(function, &level.target);
            }
            match agreement.originals.get(&copy) {
                Some(&original) => self.resolve(copy, original, name, &level.target),
                None => keep_apart(copy, name, &level.target),
            }
        }
    }

    fn refuse(&self, original: Global<'m>, difference: &str) {
        let message = format!(
            "-fclone-reparse: '{}' {difference}; {CURE}",
            symbols::signature(&original.name())
        );
        match original.as_function().filter(|function| !function.is_declaration()) {
            Some(function) => function.report(Severity::Error, &message),
            None => self.cx.module.error(&format!("{}: {message}", self.cx.module.source_name())),
        }
    }

    /// Gives a copy its level's target, which it lacks if it was parsed for a lower one.
    fn fit(&self, function: Function<'m>, target: &Target) {
        if !is_cloned(function) && (self.machine.refused_by(function) & target.features).is_empty()
        {
            self.machine.retarget(function, target);
            self.machine.tune(function, target);
            function.set_fact(names::VERSION, &target.name);
        }
    }

    /// Resolves a copy that agrees with its original.
    fn resolve(&mut self, copy: Global<'m>, original: Global<'m>, name: &str, target: &Target) {
        let own_body = copy.as_function().filter(|body| {
            !body.is_declaration() && cloning::obstacle(self.machine, *body).is_none()
        });
        let Some((body, entry)) = own_body.zip(original.as_function()) else {
            copy.replace_uses_with(original);
            copy.erase_if_unused();
            return;
        };
        let is_reachable =
            !entry.is_discardable() || entry.is_address_taken() || body.is_address_taken();
        let is_defined = ir::is_emitted(*entry);
        if is_defined && !may_bypass(entry) {
            body.replace_uses_with(entry);
        } else {
            body.replace_address_with(original);
        }
        make_private(copy, name, target);
        // A marked function has a dispatcher already.
        if is_reachable && is_defined && !is_cloned(entry) && !is_dispatcher(body) {
            self.add_version(entry, body, target);
        }
    }

    fn add_version(&mut self, entry: Function<'m>, body: Function<'m>, target: &Target) {
        let index = *self.by_entry.entry(entry).or_insert_with(|| {
            self.families.push(Family::new(entry, REASON.to_owned()));
            self.families.len() - 1
        });
        self.families[index].add_body(self.machine, target, body, true);
    }
}

/// Resolves a copy that has no original, or that may differ from it.
fn keep_apart(copy: Global, name: &str, target: &Target) {
    let is_import = copy.is_declaration()
        || (copy.is_variable() && copy.linkage() == Linkage::LLVMAvailableExternallyLinkage);
    if is_import || (copy.is_variable() && !copy.is_local() && is_shared(copy)) {
        // Other files share it, by its own name.
        copy.set_name(name);
        if !is_import && copy.is_one_definition() {
            copy.set_comdat(Some(name));
        }
    } else {
        make_private(copy, name, target);
    }
}

fn make_private(copy: Global, name: &str, target: &Target) {
    copy.set_name(&format!("{name}.{}", target.suffix()));
    if !copy.is_local() {
        copy.set_linkage(Linkage::LLVMInternalLinkage);
    }
}
