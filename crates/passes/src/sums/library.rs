//! The C++ library's algorithms that add by calling a function, which counts as their own text.

use tailor_llvm::{Function, Inst};
use tailor_model::symbols;

use super::find::is_summed;
use crate::ir::{Facts, is_emitted, is_marked, names, target};

const ALGORITHMS: [&str; 4] = ["accumulate", "inner_product", "reduce", "transform_reduce"];

/// Wrappers such as `std::invoke` lie between an algorithm and its operation.
const DEPTH: usize = 4;

pub fn is_algorithm(function: Function) -> bool {
    let is_listed = || {
        let name = symbols::without_arguments(&symbols::qualified(&function.name()));
        let mut path = name.split("::").filter(|part| !part.starts_with("__"));
        path.next() == Some("std")
            && path.next().is_some_and(|it| ALGORITHMS.contains(&it))
            && path.next().is_none()
    };
    ["_ZSt", "_ZNSt"].iter().any(|start| function.name_starts_with(start)) && is_listed()
}

/// Which calls these are must not depend on the optimization level, so `noinline` does not count.
pub fn inline_operations(algorithm: Function) {
    let is_plain = |callee: Function| {
        let settings =
            names::SETTINGS.into_iter().chain([names::FIXED_ENV.any(), names::STATUS_READ]);
        is_emitted(*callee)
            && !callee.is_interposable()
            && !is_marked(callee)
            && !settings
                .into_iter()
                .any(|fact| callee.has_fact(fact) && fact.text != names::FLOAT_PRAGMAS.text)
            && target::is_same(callee, algorithm)
    };
    let is_operation = |call: &Inst| is_summed(**call) && call.callee().is_some_and(is_plain);
    for _ in 0..DEPTH {
        let calls: Vec<_> = algorithm.calls().filter(is_operation).collect();
        calls.into_iter().for_each(|call| _ = call.inline());
    }
}
