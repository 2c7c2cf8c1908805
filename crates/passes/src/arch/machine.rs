//! An architecture's table joined with what LLVM knows of it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use tailor_llvm::{Function, Inst, TargetTables, TypeKind};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;
use tailor_model::options::Options;
use tailor_model::target::{CAUTIOUS_TUNINGS, CpuTables, Target, TargetError, with_companions};

use super::detection::{DETECTIONS, Detection};
use crate::ir::target;

/// The architectures whose names may stand in a list of targets that also serves this one.
const OTHER_TRIPLES: [&str; 7] =
    ["x86_64", "aarch64", "riscv64", "powerpc64le", "arm", "s390x", "loongarch64"];

/// RISC-V's `g` holds this, but no other extension implies it.
const EVERYWHERE: [&str; 1] = ["zifencei"];

pub struct Machine {
    pub arch: &'static Architecture,
    pub tables: &'static TargetTables,
    pub(crate) detection: &'static Detection,
    others: OnceCell<Vec<TargetTables>>,
    sets: RefCell<HashMap<(String, String), FeatureSet>>,
}

impl Machine {
    pub(super) fn new(arch: &'static Architecture, tables: &'static TargetTables) -> Self {
        let detection = DETECTIONS.iter().find(|detection| detection.isa == arch.isa);
        let detection = detection.expect("every architecture has run-time code");
        Self { arch, tables, detection, others: OnceCell::new(), sets: RefCell::default() }
    }

    /// The features that a CPU and a list such as `+avx2,-fma` enable.
    pub fn enabled(&self, cpu: String, features: String) -> FeatureSet {
        let mut sets = self.sets.borrow_mut();
        *sets.entry((cpu, features)).or_insert_with_key(|(cpu, features)| {
            self.arch.set_of(self.tables.enabled(cpu, features).iter())
        })
    }

    /// The features that a function is compiled for.
    pub fn features_of(&self, function: Function) -> FeatureSet {
        self.enabled(
            target::cpu(function).unwrap_or_default(),
            target::features(function).unwrap_or_default(),
        )
    }

    /// The features that a function's flags or attributes turn off by name.
    pub fn refused_by(&self, function: Function) -> FeatureSet {
        let refused =
            target::listed(function, '-').into_iter().filter(|_| !self.arch.lists_absent_features);
        self.arch.set_of(refused) - self.features_of(function)
    }

    /// Whether the vectorizer gave `function` what `lower`'s target lacks and the cost model cannot
    /// price there: scalable vectors, or dot products.
    pub fn outscales(&self, function: Function, lower: Function) -> bool {
        let lacks = |name| {
            self.arch.feature(name).is_some_and(|set| !self.features_of(lower).contains(set))
        };
        let is_scalable = |inst: Inst| inst.ty().kind() == TypeKind::LLVMScalableVectorTypeKind;
        let is_dot = |inst: Inst| inst.intrinsic_name() == Some("llvm.vector.partial.reduce.add");
        (self.arch.scalable_feature.is_some_and(lacks) && function.insts().any(is_scalable))
            || (lacks("dotprod") && function.insts().any(is_dot))
    }

    /// What one of LLVM's features stands for. One that no program can test for, such as `v8.2a`,
    /// stands for the features in it that the compiler emits.
    fn meaning(&self, feature: &str) -> Option<FeatureSet> {
        self.tables.features.get(feature)?;
        let all = self.enabled(String::new(), format!("+{feature}")) - self.presumed();
        let emitted = self.arch.members(all).filter(|member| member.unprompted);
        Some(match self.arch.feature(feature) {
            Some(own) => own | all,
            None => self.arch.set_of(emitted.map(|member| member.name)),
        })
    }

    /// What LLVM gives a CPU of no name, though not every CPU has it: on 32-bit x86, the 64-bit mode.
    fn presumed(&self) -> FeatureSet {
        let in_levels = self.arch.level_features(self.arch.levels.len() - 1);
        self.enabled(String::new(), String::new()) - in_levels
    }

    /// What a query for a level or feature asks for.
    pub fn queried(&self, name: &str) -> Option<FeatureSet> {
        match self.arch.level(name) {
            Some(level) => Some(self.arch.level_features(level)),
            None => {
                Some(with_companions(self.arch, self.implied(name).or(self.arch.feature(name))?))
            }
        }
    }

    /// Resolves a list of clone targets, in the order that dispatch tries them.
    pub fn targets(
        &self,
        list: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Target>, TargetError> {
        Target::resolve_all(self.arch, self, list)
    }

    /// A warning for each feature that a list names and that its targets go without.
    pub fn omissions(&self, list: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
        Target::omissions(self, list)
    }

    /// The targets for functions that list none: `-fclone-targets`, or else every level.
    pub fn default_targets(&self, options: &Options) -> Result<Vec<Target>, TargetError> {
        let levels =
            (1..self.arch.levels.len()).rev().map(|level| Target::of_level(self.arch, level));
        options
            .clone_targets
            .as_ref()
            .map_or_else(|| Ok(levels.collect()), |list| self.targets(list))
    }

    /// Lets a function use a target's features as well as its own.
    pub fn retarget(&self, function: Function, target: &Target) {
        let was_scalable = self.is_scalable(function);
        target::append(function, '+', self.arch.names(target.features));
        // A flag that fixes the length of such vectors speaks of the baseline's CPUs alone.
        if !was_scalable && self.is_scalable(function) {
            function.attributes().remove("vscale_range");
        }
    }

    fn is_scalable(&self, function: Function) -> bool {
        self.arch.scalable_feature.is_some_and(|name| self.has(function, name))
    }

    /// Whether a function is compiled for a feature of this architecture's table.
    pub fn has(&self, function: Function, feature: &str) -> bool {
        self.arch.feature(feature).is_some_and(|set| self.features_of(function).contains(set))
    }

    /// Whether these features give vector registers for floating-point values.
    pub fn has_vectors(&self, features: FeatureSet) -> bool {
        // Where no vector is passed in registers by all, they may come only with the scalable ones.
        let scalable = self.arch.scalable_feature.filter(|_| self.arch.portable_vector_bits == 0);
        features.contains(self.arch.set_of(self.arch.vector_base.iter().copied().chain(scalable)))
    }

    /// Tunes a version for its target, except where the user chose a tuning.
    pub fn tune(&self, function: Function, target: &Target) {
        self.tune_for_cpu(function, target);
        if let Some(level) = target.level.filter(|_| !target::has_preferred_width(function)) {
            target::set_preferred_width(function, &self.arch.levels[level].vector_bits.to_string());
        }
    }

    /// The same without the width of vectors, which a clone of this code could not raise again.
    pub fn tune_for_cpu(&self, function: Function, target: &Target) {
        let is_neutral =
            target::tuning(function).or_else(|| target::cpu(function)).is_none_or(|own| {
                self.arch
                    .levels
                    .iter()
                    .any(|level| [level.name, level.tune].contains(&own.as_str()))
            });
        if let Some(cpu) = target.tune.as_ref().filter(|_| is_neutral) {
            target::set_tuning(function, cpu);
            let known =
                CAUTIOUS_TUNINGS.iter().filter(|&&name| self.tables.features.contains(name));
            target::append(function, '+', known);
        }
    }
}

impl CpuTables for Machine {
    fn cpu(&self, name: &str) -> Option<FeatureSet> {
        self.tables
            .cpus
            .contains(name)
            .then(|| self.enabled(name.to_owned(), String::new()) - self.presumed())
    }

    fn implied(&self, feature: &str) -> Option<FeatureSet> {
        match self.arch.feature(feature) {
            Some(_) => self.meaning(feature),
            None => (self.arch.respell)(feature)?.iter().map(|part| self.meaning(part)).collect(),
        }
    }

    fn untestable(&self, name: &str) -> Option<Vec<String>> {
        let is_feature = |name: &str| self.tables.features.contains(name);
        let mut names = match (self.arch.respell)(name) {
            // An ISA string names each extension. Another such name stands for what can be had.
            Some(parts) if self.arch.isa.is_riscv() && parts != [name] => parts,
            Some(parts) => return parts.iter().all(|part| is_feature(part)).then(Vec::new),
            None if self.tables.cpus.contains(name) => return None,
            None => vec![name.to_owned()],
        };
        names.iter().all(|name| is_feature(name)).then_some(())?;
        let tested = self.arch.level_features(0) | self.implied(name).unwrap_or_default();
        let flags: Vec<_> = self.arch.names(tested).map(|name| format!("+{name}")).collect();
        let enabled = self.tables.enabled("", &flags.join(","));
        names.retain(|name| {
            self.arch.feature(name).is_none()
                && (self.arch.respell)(name).is_none()
                && !enabled.contains(name.as_str())
                && !EVERYWHERE.contains(&name.as_str())
        });
        Some(names)
    }

    fn is_foreign(&self, name: &str) -> bool {
        let others = self.others.get_or_init(|| {
            let all = OTHER_TRIPLES.into_iter().filter_map(TargetTables::of);
            all.filter(|other| other.features != self.tables.features).collect()
        });
        ["rv32", "power"].iter().any(|prefix| name.starts_with(prefix))
            || others.iter().any(|other| other.cpus.contains(name) || other.features.contains(name))
    }

    fn cpu_names(&self) -> Vec<&str> {
        self.tables.cpus.iter().map(String::as_str).collect()
    }
}
