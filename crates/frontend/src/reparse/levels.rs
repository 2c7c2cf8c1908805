//! The levels for which a file may be parsed again, and the macros that tell them apart.

use std::collections::BTreeSet;

use tailor_model::features::FeatureSet;
use tailor_model::options::Options;
use tailor_model::reparse::{Define, Macros};
use tailor_model::target::Target;
use tailor_passes::arch::Machine;

use crate::clang::File;

pub struct Levels {
    file: File,
    pub machine: &'static Machine,
    pub options: &'static Options,
    own: FeatureSet,
    /// What a flag turns off, and a level can do without.
    spared: FeatureSet,
    /// Those that add to the file's own target, from the lowest up.
    pub targets: Vec<Target>,
}

impl Levels {
    pub fn of(file: File) -> Option<Self> {
        let (machine, options) = (file.platform().machine()?, tailor_passes::options().ok()?);
        let [cpu, features] = file.target();
        let arch = machine.arch;
        let negated = arch.set_of(features.split(',').filter_map(|flag| flag.strip_prefix('-')));
        let own = machine.enabled(cpu, features);
        let refused =
            if arch.lists_absent_features { FeatureSet::default() } else { negated - own };
        // Every file of a program must skip the same levels, or two could disagree on a layout.
        let is_rare = |target: &Target| {
            options.clone_targets.is_none()
                && target.level.is_some_and(|it| arch.levels[it].is_rare)
        };
        // The passes report a bad list.
        let mut targets = machine.default_targets(options).unwrap_or_default();
        let spared = refused & arch.set_of(arch.dispensable);
        let is_permitted = |target: &Target| {
            let flags: Vec<_> =
                arch.names(target.features - spared).map(|it| format!("+{it}")).collect();
            refused.is_empty()
                || (machine.enabled(String::new(), flags.join(",")) & refused & target.features)
                    .is_empty()
        };
        targets
            .retain(|it| !own.contains(it.features - spared) && is_permitted(it) && !is_rare(it));
        targets.reverse();
        Some(Self { file, machine, options, own, spared, targets })
    }

    /// The features to add to the command line, such as `+avx2`.
    pub fn flags(&self, target: Option<&Target>) -> Vec<String> {
        let added = target.map(|target| target.features).unwrap_or_default();
        self.machine.arch.names(added - self.spared).map(|name| format!("+{name}")).collect()
    }

    /// Those of `-fclone-define` that hold for a target, or else for the file's own.
    pub fn defines(&self, target: Option<&Target>) -> Result<Vec<&'static Define>, String> {
        let features = self.own | target.map(|target| target.features).unwrap_or_default();
        let mut found = Vec::new();
        for define in self.options.reparse.defines.iter().filter(|_| self.options.reparse.is_on()) {
            let levels = self.machine.targets([&define.level]);
            let levels = levels.map_err(|error| format!("in '-fclone-define=': {error}"))?;
            found.extend(levels.iter().any(|it| features.contains(it.features)).then_some(define));
        }
        Ok(found)
    }

    pub fn macros(&self, target: Option<&Target>) -> Macros {
        let mut macros = self.file.feature_macros("", &self.flags(target).join(","));
        let defines = self.defines(target).unwrap_or_default().into_iter();
        macros.extend(defines.map(|define| (define.name.clone(), define.value.clone())));
        macros
    }

    /// The macros that `-march` gives a CPU, if the target is one.
    pub fn macros_of_cpu(&self, target: &Target) -> Option<Macros> {
        let cpu = target.tune.as_ref().filter(|_| target.level.is_none())?;
        Some(self.file.feature_macros(cpu, ""))
    }

    /// The macros that some level changes.
    pub fn watched(&self) -> BTreeSet<String> {
        let own = self.macros(None);
        let all = self
            .targets
            .iter()
            .flat_map(|it| [Some(self.macros(Some(it))), self.macros_of_cpu(it)]);
        let mut names = BTreeSet::new();
        for other in all.flatten() {
            let differs = |name: &&String| own.get(*name) != other.get(*name);
            names.extend(own.keys().chain(other.keys()).filter(differs).cloned());
        }
        names
    }

    /// Whether some level passes vectors in wider registers than the baseline.
    pub fn widens_registers(&self) -> bool {
        let arch = self.machine.arch;
        let bits = |all: FeatureSet| arch.register_bits(|name| all.contains(arch.set_of([name])));
        self.targets.iter().any(|target| bits(target.features) > bits(self.own))
    }

    /// What decides the layouts that a CPU gets.
    pub fn stamp(&self) -> String {
        let defines = self.options.reparse.defines.iter();
        let mut defines: Vec<_> =
            defines.map(|it| format!("{}:{}={}", it.level, it.name, it.value)).collect();
        defines.sort();
        defines.dedup();
        self.targets.iter().map(|it| it.name.clone()).chain(defines).collect::<Vec<_>>().join("\n")
    }
}
