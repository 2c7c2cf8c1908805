//! The optimization options that the source gives a function.

use tailor_llvm::{Function, Module};
use tailor_model::function_options::optimization::Settings;

use super::{Facts, names};

pub fn of(function: Function) -> Option<Settings> {
    let lists = [names::GIVEN_SETTINGS, names::OWN_SETTINGS].map(|fact| function.fact(fact));
    let lists: Vec<_> = lists.into_iter().flatten().collect();
    (!lists.is_empty()).then(|| Settings::parse(&lists.join(",")))
}

/// The definitions that have options, with them.
pub fn all(module: Module<'_>) -> Vec<(Function<'_>, Settings)> {
    let definitions = module.definitions().into_iter();
    definitions.filter_map(|function| Some((function, of(function)?))).collect()
}
