//! The target of the command line, and how a function's target compares with another's.

use tailor_llvm::{Function, Module, TargetTables};

use super::facts::{GIVEN_TARGET, OWN_TARGET};
use crate::cloning::TARGET_ATTRIBUTES;

/// A declaration that the front end leaves, with the attributes of a function that has no options.
const BASELINE: &str = "tailor.baseline";
/// The variable that makes clang emit it.
const HOLDER: &str = "tailor.marker.baseline";

pub struct File<'m> {
    pub baseline: Function<'m>,
    tables: Option<TargetTables>,
}

impl<'m> File<'m> {
    /// The file, if its source uses any per-function option.
    pub fn of(module: Module<'m>) -> Option<Self> {
        let baseline = module.function(BASELINE)?;
        Some(Self { baseline, tables: TargetTables::of(&module.triple()) })
    }

    /// Takes the markers out of the module.
    pub fn forget(self) {
        self.baseline.module().variable(HOLDER).map(|holder| holder.erase_if_unused());
        self.baseline.erase_if_unused();
    }

    /// Whether a function has the command line's target. Clang gives some of its helpers none.
    pub fn is_plain(&self, function: Function) -> bool {
        let (own, plain) = (function.attributes(), self.baseline.attributes());
        !own.has("target-features")
            || TARGET_ATTRIBUTES.iter().all(|name| own.text(name) == plain.text(name))
    }

    /// Tells whether a function may use a feature.
    pub fn features(&self, function: Function) -> impl Fn(&str) -> bool + use<> {
        let listed = flags(function, '+');
        let enabled = self.tables.as_ref().map(|tables| tables.enabled_in(function));
        move |name| {
            listed.iter().any(|own| own == name)
                || enabled.as_ref().is_some_and(|enabled| enabled.contains(name))
        }
    }

    /// Whether `callee`'s code runs wherever `caller`'s does.
    pub fn can_run(&self, caller: Function, callee: Function) -> bool {
        let text = |function: Function| function.attributes().text("target-features");
        text(caller) == text(callee) || {
            let has = self.features(caller);
            flags(callee, '+').iter().all(|name| has(name))
        }
    }

    /// Whether a function may use instructions that the command line's target lacks.
    pub fn is_wider(&self, function: Function) -> bool {
        !self.can_run(self.baseline, function)
    }

    /// Gives a function the command line's target.
    pub fn narrow(&self, function: Function) {
        copy_target(function, self.baseline);
        [OWN_TARGET, GIVEN_TARGET].into_iter().for_each(|name| function.attributes().remove(name));
    }
}

/// The features that a function's attribute lists with this sign.
pub fn flags(function: Function, sign: char) -> Vec<String> {
    let text = function.attributes().text("target-features").unwrap_or_default();
    text.split(',').filter_map(|flag| flag.strip_prefix(sign)).map(str::to_owned).collect()
}

pub fn copy_target(to: Function, from: Function) {
    TARGET_ATTRIBUTES.into_iter().for_each(|name| to.attributes().copy(name, from.attributes()));
}

/// Adds features to a function's target.
pub fn widen(function: Function, features: impl IntoIterator<Item = impl AsRef<str>>) {
    let own = function.attributes().text("target-features").filter(|own| !own.is_empty());
    let added = features.into_iter().map(|name| format!("+{}", name.as_ref()));
    let all: Vec<_> = own.into_iter().chain(added).collect();
    function.attributes().set("target-features", &all.join(","));
}
