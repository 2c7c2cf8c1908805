//! An architecture's table joined with what LLVM knows of it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use tailor_llvm::{Function, TargetTables};
use tailor_model::arch::Architecture;
use tailor_model::features::FeatureSet;
use tailor_model::target::{CpuTables, Target, TargetError, with_companions};

/// The architectures whose names may stand in a list of targets that also serves this one.
const OTHER_TRIPLES: [&str; 7] =
    ["x86_64", "aarch64", "riscv64", "powerpc64le", "arm", "s390x", "loongarch64"];

/// Names that other architectures' `target_clones` takes, and that LLVM's tables spell otherwise.
const OTHER_SPELLINGS: [&str; 12] = [
    "simd", "fp", "rng", "fp16", "jscvt", "fcma", "frintts", "dpb", "dpb2", "memtag", "rcpc2",
    "flagm2",
];
const OTHER_PREFIXES: [&str; 5] = ["armv8", "armv9", "rv32", "rv64", "power"];

pub struct Machine {
    pub arch: &'static Architecture,
    pub tables: TargetTables,
    others: OnceCell<Vec<TargetTables>>,
    sets: RefCell<HashMap<(String, String), FeatureSet>>,
}

impl Machine {
    pub fn of(triple: &str) -> Option<Self> {
        let arch = Architecture::of_triple(triple)?;
        Some(Self {
            arch,
            tables: TargetTables::of(triple)?,
            others: OnceCell::new(),
            sets: RefCell::default(),
        })
    }

    fn enabled(&self, cpu: String, features: String) -> FeatureSet {
        let mut sets = self.sets.borrow_mut();
        *sets.entry((cpu, features)).or_insert_with_key(|(cpu, features)| {
            self.arch.set_of(self.tables.enabled(cpu, features).iter())
        })
    }

    /// The features that a function is compiled for.
    pub fn features_of(&self, function: Function) -> FeatureSet {
        let text = |name| function.attributes().text(name).unwrap_or_default();
        self.enabled(text("target-cpu"), text("target-features"))
    }

    /// The features that a function's flags or attributes turn off by name.
    pub fn refused_by(&self, function: Function) -> FeatureSet {
        let flags = function.attributes().text("target-features").unwrap_or_default();
        self.arch.set_of(flags.split(',').filter_map(|flag| flag.strip_prefix('-')))
            - self.features_of(function)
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

    /// Lets a function use a target's features as well as its own.
    pub fn retarget(&self, function: Function, target: &Target) {
        let attributes = function.attributes();
        let own = attributes.text("target-features").filter(|own| !own.is_empty());
        let added = self.arch.names(target.features).map(|name| format!("+{name}"));
        attributes
            .set("target-features", &own.into_iter().chain(added).collect::<Vec<_>>().join(","));
    }
}

impl CpuTables for Machine {
    fn cpu(&self, name: &str) -> Option<FeatureSet> {
        self.tables.cpus.contains(name).then(|| self.enabled(name.to_owned(), String::new()))
    }

    fn implied(&self, feature: &str) -> Option<FeatureSet> {
        let own = self.arch.feature(feature).filter(|_| self.tables.features.contains(feature))?;
        Some(own | self.enabled(String::new(), format!("+{feature}")))
    }

    fn is_foreign(&self, name: &str) -> bool {
        let others = self.others.get_or_init(|| {
            let all = OTHER_TRIPLES.into_iter().filter_map(TargetTables::of);
            all.filter(|other| other.features != self.tables.features).collect()
        });
        OTHER_SPELLINGS.contains(&name)
            || OTHER_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
            || others.iter().any(|other| other.cpus.contains(name) || other.features.contains(name))
    }

    fn cpu_names(&self) -> Vec<&str> {
        self.tables.cpus.iter().map(String::as_str).collect()
    }
}
