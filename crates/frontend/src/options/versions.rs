//! Functions that have a definition for each of several targets, among which clang's resolver chooses.
//!
//! Clang takes no level such as `arch=x86-64-v3` there, so it is given the level's features. The
//! passes then have the resolver test for the level itself.

use tailor_llvm::ffi::Str;
use tailor_model::arch::x86::X86_64;
use tailor_model::function_options::target::named_level;
use tailor_model::ir::names;

use crate::clang::{File, Function, Quality, TargetAttribute, VersionUse};

/// Whether a new declaration's target makes it a version beside those that were declared before.
pub fn is_new_version(function: Function, earlier: &[Function]) -> bool {
    let differs = |other: &Function| {
        other.is(Quality::MultiVersion)
            || other.target_list().is_some_and(|list| Some(list) != function.target_list())
    };
    earlier.iter().any(differs)
}

/// Spells a level by the features that clang's parser takes. Returns the list as it was written.
pub fn show_to_parser(file: File, function: Function) -> Option<String> {
    let written = function.fact(names::STATED_TARGET).or_else(|| function.target_list())?;
    respell(function, &without_level(file, &written, VersionUse::Ranked)?);
    Some(written)
}

/// Records what the passes need of a version, and spells a level by all of its features.
pub fn describe(file: File, function: Function) {
    function.record(names::VERSIONED, &());
    let Some(written) = function.target_list().filter(|list| list != "default") else { return };
    function.record(names::STATED_TARGET, &written);
    if let Some(list) = without_level(file, &written, VersionUse::Tested) {
        function.declarations().into_iter().for_each(|at| respell(at, &list));
    }
}

pub fn respell(function: Function, list: &str) {
    if let Some(old) = function.target() {
        function.set_target(Some(&TargetAttribute { list: Str::new(list), ..old }));
    }
}

fn without_level(file: File, list: &str, least: VersionUse) -> Option<String> {
    let level = named_level(list).filter(|_| file.platform().triple.isa.is_x86())?;
    let mut options: Vec<_> = X86_64.names(X86_64.level_features(level)).collect();
    options.retain(|name| file.version_use(name) >= least);
    options.extend(list.split(',').filter(|option| !option.starts_with("arch=")));
    Some(options.join(","))
}
