//! The targets that functions are cloned for, and the names that users give them.

use std::cmp::Reverse;

use crate::arch::{ARCHITECTURES, Architecture};
use crate::features::FeatureSet;
use crate::suggestion;

/// The name of the version that runs where no other can.
pub const DEFAULT: &str = "default";

/// A level spans many CPUs, and on a good part of them these instructions lose to scalar code.
pub const CAUTIOUS_TUNINGS: [&str; 2] = ["prefer-no-gather", "prefer-no-scatter"];

/// What resolving a name needs to ask LLVM.
pub trait CpuTables {
    /// The features of one of this architecture's CPUs.
    fn cpu(&self, name: &str) -> Option<FeatureSet>;
    /// A feature that code can be compiled for, with all that it implies.
    fn implied(&self, feature: &str) -> Option<FeatureSet>;
    /// For a name of this architecture's, the features in it that no program can test for.
    fn untestable(&self, name: &str) -> Option<Vec<String>>;
    /// Whether a name is a CPU or feature of another architecture.
    fn is_foreign(&self, name: &str) -> bool;
    fn cpu_names(&self) -> Vec<&str>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// As written, without `arch=`.
    pub name: String,
    /// What the clone may use, and so what dispatch tests.
    pub features: FeatureSet,
    /// The CPU to tune for, if the name holds a CPU or a level.
    pub tune: Option<String>,
    /// The level, if the name holds one.
    pub level: Option<usize>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("a clone target is empty")]
    Empty,
    #[error("unknown clone target '{name}'{hint}")]
    Unknown { name: String, hint: String },
    #[error("a clone target can only add features, but '{0}' removes one")]
    Negated(String),
}

impl Target {
    pub fn of_level(arch: &Architecture, level: usize) -> Self {
        Self {
            name: arch.levels[level].name.to_owned(),
            features: arch.level_features(level),
            tune: Some(arch.levels[level].tune.to_owned()),
            level: Some(level),
        }
    }

    /// Resolves levels, CPUs and features joined by `+`.
    /// `default` and the targets of other architectures give `None`.
    pub fn resolve(
        arch: &Architecture,
        tables: &impl CpuTables,
        text: &str,
    ) -> Result<Option<Self>, TargetError> {
        let parts = parts(text);
        if parts == [DEFAULT] {
            return Ok(None);
        }
        if parts.is_empty() {
            return Err(TargetError::Empty);
        }
        let mut target = Self {
            name: parts.join("+"),
            features: FeatureSet::default(),
            tune: None,
            level: None,
        };
        let mut unknown = Vec::new();
        for &part in &parts {
            if let Some(level) = arch.level(part) {
                let whole = Self::of_level(arch, level);
                target =
                    Self { name: target.name, features: target.features | whole.features, ..whole };
            } else if let Some(features) = tables.implied(part) {
                target.features = target.features | features;
            } else if let Some(features) = tables.cpu(part) {
                let emitted = arch.members(features).filter(|feature| feature.unprompted);
                target.features =
                    target.features | arch.set_of(emitted.map(|feature| feature.name));
                target.tune = Some(part.to_owned());
            } else if tables.untestable(part).is_none() {
                unknown.push(part);
            }
        }
        if let Some(part) = unknown.iter().find(|part| !is_foreign(arch, tables, part)) {
            return Err(unknown_part(arch, tables, part));
        }
        target.features = with_companions(arch, target.features);
        Ok(unknown.is_empty().then_some(target))
    }

    /// Resolves a list, without repeats, in the order that dispatch tries it.
    pub fn resolve_all(
        arch: &Architecture,
        tables: &impl CpuTables,
        list: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Self>, TargetError> {
        let mut targets: Vec<Self> = Vec::new();
        for text in rejoin(list) {
            let target = Self::resolve(arch, tables, &text)?;
            targets.extend(target.filter(|new| targets.iter().all(|old| old.name != new.name)));
        }
        targets.sort_by_key(|target| Reverse(target.rank(arch)));
        Ok(targets)
    }

    /// A warning for each feature that a list names and that its targets go without.
    pub fn omissions(
        tables: &impl CpuTables,
        list: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Vec<String> {
        let mut warnings = Vec::new();
        for text in rejoin(list) {
            let names = parts(&text).into_iter().filter_map(|part| tables.untestable(part));
            warnings.extend(names.flatten().map(|name| {
                format!("'{name}' is left out of the clone target '{text}', because tailor cannot test a CPU for it")
            }));
        }
        warnings
    }

    /// Dispatch tries higher ranks first. A target outranks every target that it holds.
    pub fn rank(&self, arch: &Architecture) -> impl Ord + use<> {
        let touches =
            |level: &usize| !(self.features & arch.set_of(arch.levels[*level].adds)).is_empty();
        ((0..arch.levels.len()).rfind(touches), self.features.len(), self.features.0)
    }

    /// The name as it ends a clone's symbol, in the characters that demanglers accept.
    pub fn suffix(&self) -> String {
        suffix(&self.name)
    }
}

pub fn suffix(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric(), "_")
}

fn parts(text: &str) -> Vec<&str> {
    // Dispatch orders targets by their features, so a RISC-V priority decides nothing.
    let text = text.split_once(";priority=").map_or(text, |(text, _)| text);
    let parts = text.split('+').map(str::trim);
    parts
        .map(|part| part.strip_prefix("arch=").unwrap_or(part))
        .filter(|part| !part.is_empty())
        .collect()
}

/// Undoes the split of a list at the commas inside RISC-V's `arch=+zbb,+zbc`.
fn rejoin(list: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    let mut texts: Vec<String> = Vec::new();
    for text in list {
        let text = text.as_ref().trim();
        match texts.last_mut().filter(|last| last.starts_with("arch=+") && text.starts_with('+')) {
            Some(last) => last.push_str(text),
            None => texts.push(text.to_owned()),
        }
    }
    texts
}

/// Adds the features that compilers enable along with those in the set.
pub fn with_companions(arch: &Architecture, set: FeatureSet) -> FeatureSet {
    let pairs = arch.companions.iter().filter(|(first, _)| set.contains(arch.set_of([first])));
    set | arch.set_of(pairs.map(|(_, second)| second))
}

fn is_foreign(arch: &Architecture, tables: &impl CpuTables, part: &str) -> bool {
    // PowerPC writes `cpu=power9`.
    let name = part.strip_prefix("cpu=").unwrap_or(part);
    let mut others = ARCHITECTURES.iter().filter(|other| other.name != arch.name);
    let is_theirs =
        |other: &&Architecture| other.level(name).is_some() || (other.respell)(name).is_some();
    others.any(is_theirs) || tables.is_foreign(name)
}

fn unknown_part(arch: &Architecture, tables: &impl CpuTables, part: &str) -> TargetError {
    if part.strip_prefix("no-").is_some_and(|name| arch.feature(name).is_some()) {
        return TargetError::Negated(part.to_owned());
    }
    let features = arch.features.iter().map(|feature| feature.name).filter(|&name| name != part);
    let known =
        arch.levels.iter().map(|level| level.name).chain(features).chain(tables.cpu_names());
    TargetError::Unknown { name: part.to_owned(), hint: suggestion(part, known.chain([DEFAULT])) }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::arch::x86::X86_64;

    struct Tables;

    impl CpuTables for Tables {
        fn cpu(&self, name: &str) -> Option<FeatureSet> {
            (name == "haswell")
                .then(|| X86_64.level_features(2) | X86_64.set_of(["rdrnd", "invpcid"]))
        }

        fn implied(&self, feature: &str) -> Option<FeatureSet> {
            let below: &[&str] = match feature {
                "avx2" | "fma" => &["avx", "sse4.2"],
                "avx512f" => &["avx2", "fma", "avx", "sse4.2"],
                _ => &[],
            };
            Some(X86_64.feature(feature)? | X86_64.set_of(below))
        }

        fn untestable(&self, name: &str) -> Option<Vec<String>> {
            (name == "egpr").then(|| vec![name.to_owned()])
        }

        fn is_foreign(&self, name: &str) -> bool {
            ["sve2", "power9"].contains(&name)
        }

        fn cpu_names(&self) -> Vec<&str> {
            vec!["haswell"]
        }
    }

    fn resolve(list: &str) -> Result<Vec<Target>, TargetError> {
        Target::resolve_all(&X86_64, &Tables, list.split(','))
    }

    fn suffixes(list: &str) -> Vec<String> {
        resolve(list).unwrap().iter().map(Target::suffix).collect()
    }

    #[test]
    fn dispatch_order_does_not_depend_on_the_list() {
        let found = suffixes("sse4.2, default,avx2+fma,arch=x86-64-v3,avx512f,avx2,avx2");
        assert_eq!(found, ["avx512f", "x86_64_v3", "avx2_fma", "avx2", "sse4_2"]);
    }

    #[test]
    fn a_cpu_stands_for_the_features_that_the_compiler_emits() {
        assert_eq!(resolve("arch=haswell").unwrap()[0].features, X86_64.level_features(2));
    }

    #[test]
    fn other_architectures_are_skipped() {
        assert_eq!(suffixes("sve2,sve2+aes,cpu=power9,avx2"), ["avx2"]);
    }

    #[test]
    fn a_risc_v_list_of_extensions_is_one_target() {
        assert_eq!(suffixes("arch=+avx2,+bmi;priority=2,arch=+fma"), ["avx2_bmi", "fma"]);
        assert_eq!(suffixes("arch=rv64gcv,fp16,armv9-a,riscv64-b,avx2"), ["avx2"]);
    }

    #[test]
    fn what_cannot_be_tested_is_left_out_with_a_warning() {
        assert_eq!(resolve("avx2+egpr").unwrap()[0].features, resolve("avx2").unwrap()[0].features);
        let warnings = Target::omissions(&Tables, ["avx2+egpr", "fma", "sve2"]);
        assert!(matches!(&warnings[..], [only] if only.starts_with("'egpr' is left out")));
    }

    #[test]
    fn mistakes_are_explained() {
        let message = |list| resolve(list).unwrap_err().to_string();
        assert_eq!(message("avx2+fam"), "unknown clone target 'fam'; did you mean 'fma'?");
        assert_eq!(
            message("arch=haswel"),
            "unknown clone target 'haswel'; did you mean 'haswell'?"
        );
        assert!(message("no-avx").contains("removes one"));
        assert_eq!(message("avx2,"), "a clone target is empty");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), ..Default::default() })]

        #[test]
        fn no_target_hides_a_larger_one(
            list in prop::collection::vec("(avx2|fma|aes|bmi2|gfni|haswell|x86-64-v[234])(\\+(avx512f|popcnt|sha))?", 1..6),
        ) {
            let targets = resolve(&list.join(",")).unwrap();
            for (index, earlier) in targets.iter().enumerate() {
                for later in &targets[index..] {
                    prop_assert!(later.features == earlier.features || !later.features.contains(earlier.features));
                }
            }
        }

        #[test]
        fn a_resolved_name_resolves_to_itself(text in "[a-z0-9=+ .-]{0,4}(avx2|haswell)?[a-z+ ]{0,3}") {
            if let Ok(Some(target)) = Target::resolve(&X86_64, &Tables, &text) {
                prop_assert_eq!(Target::resolve(&X86_64, &Tables, &target.name), Ok(Some(target.clone())));
            }
        }
    }
}
