//! The target of the command line, and how a function's target compares with another's.

use tailor_llvm::{Function, Module};

use crate::arch::Platform;
use crate::ir::{Facts, names, target};

pub struct File<'m> {
    pub baseline: Function<'m>,
    pub platform: &'static Platform,
}

impl<'m> File<'m> {
    /// The file, if its source uses any per-function option.
    pub fn of(module: Module<'m>) -> Option<Self> {
        let baseline = module.function(names::BASELINE.text)?;
        Some(Self { baseline, platform: Platform::of(&module.triple()) })
    }

    /// Takes the markers out of the module.
    pub fn forget(self) {
        self.baseline
            .module()
            .variable(names::BASELINE_HOLDER.text)
            .map(|holder| holder.erase_if_unused());
        self.baseline.erase_if_unused();
    }

    /// Whether a function has the command line's target. Clang gives some of its helpers none.
    pub fn is_plain(&self, function: Function) -> bool {
        target::features(function).is_none() || target::is_same(function, self.baseline)
    }

    /// Tells whether a function may use a feature.
    pub fn features(&self, function: Function) -> impl Fn(&str) -> bool + use<> {
        let listed = target::listed(function, '+');
        let enabled = self.platform.enabled_in(function);
        move |name| listed.iter().any(|own| own == name) || enabled.contains(name)
    }

    /// Whether `callee`'s code runs wherever `caller`'s does.
    pub fn can_run(&self, caller: Function, callee: Function) -> bool {
        target::features(caller) == target::features(callee) || {
            let has = self.features(caller);
            target::listed(callee, '+').iter().all(|name| has(name))
        }
    }

    /// Whether a function may use instructions that the command line's target lacks.
    pub fn is_wider(&self, function: Function) -> bool {
        !self.can_run(self.baseline, function)
    }

    /// Gives a function the command line's target.
    pub fn narrow(&self, function: Function) {
        target::copy(function, self.baseline);
        function.remove_fact(names::OWN_TARGET);
        function.remove_fact(names::STATED_TARGET);
        function.remove_fact(names::GIVEN_TARGET);
    }
}
