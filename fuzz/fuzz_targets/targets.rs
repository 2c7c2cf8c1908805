//! Feeds arbitrary lists of clone targets to their resolver, on each architecture.

#![no_main]

use tailor_model::arch::{ARCHITECTURES, Architecture};
use tailor_model::features::FeatureSet;
use tailor_model::target::{CpuTables, Target};

/// Stands in for LLVM's tables, with one CPU and no feature that implies another.
struct Tables(&'static Architecture);

impl CpuTables for Tables {
    fn cpu(&self, name: &str) -> Option<FeatureSet> {
        (name == "cpu").then(|| self.0.level_features(1))
    }

    fn implied(&self, feature: &str) -> Option<FeatureSet> {
        self.0.feature(feature).or_else(|| Some(self.0.set_of((self.0.respell)(feature)?)))
    }

    fn untestable(&self, name: &str) -> Option<Vec<String>> {
        (name == "untestable").then(|| vec![name.to_owned()])
    }

    fn is_foreign(&self, name: &str) -> bool {
        name == "foreign"
    }

    fn cpu_names(&self) -> Vec<&str> {
        vec!["cpu"]
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    for &arch in ARCHITECTURES {
        for target in Target::resolve_all(arch, &Tables(arch), text.split(',')).unwrap_or_default()
        {
            assert!(!target.suffix().is_empty());
            assert_eq!(arch.read(&arch.spell(target.features)), Some(target.features));
        }
    }
});
