//! Gives OpenMP regions and blocks the options of the function that they were written in.

use tailor_llvm::{Function, Inst, Value};

use super::file::File;
use crate::ir::{Facts, names, target};
use crate::pass::Context;

/// The functions of OpenMP's run-time library that take code which clang has made, and nothing else.
const TAKE_HELPERS: [&str; 8] = [
    "__kmpc_fork_call",
    "__kmpc_fork_call_if",
    "__kmpc_fork_teams",
    "__kmpc_omp_task_alloc",
    "__kmpc_omp_target_task_alloc",
    "__kmpc_reduce",
    "__kmpc_reduce_nowait",
    "__kmpc_copyprivate",
];

/// Returns the functions that inherited anything.
pub fn inherit<'m>(cx: &Context<'_, 'm>, file: &File) -> Vec<Function<'m>> {
    // The front end sees no declaration of the helpers that lead from the library to a region.
    let calls = TAKE_HELPERS
        .into_iter()
        .filter_map(|name| cx.module.function(name))
        .flat_map(Function::call_sites);
    let helpers = calls.flat_map(Inst::arguments).filter_map(Value::as_function);
    helpers.filter(|helper| helper.is_local()).for_each(|helper| helper.add_fact(names::OUTLINED));

    let (outlined, mut parents): (Vec<_>, Vec<_>) = cx
        .module
        .definitions()
        .into_iter()
        .partition(|function| function.has_fact(names::OUTLINED));
    let mut heirs = Vec::new();
    if outlined.is_empty() {
        return heirs;
    }
    let inherited = || {
        let own = [names::OWN_TARGET, names::GIVEN_TARGET.any()];
        names::SETTINGS.into_iter().chain(own).chain(names::MARKS)
    };
    parents.retain(|&at| !file.is_plain(at) || inherited().any(|fact| at.has_fact(fact)));
    while let Some(parent) = parents.pop() {
        for heir in parent.insts().flat_map(|inst| inst.operands()).flat_map(functions_in) {
            if heir.has_fact(names::OUTLINED) && !heirs.contains(&heir) {
                target::copy(heir, parent);
                inherited().for_each(|fact| heir.copy_fact(fact, parent));
                heirs.push(heir);
                parents.push(heir);
            }
        }
    }
    heirs
}

/// The function that an operand is, or those in its constant, as of a block that captures nothing.
fn functions_in(operand: Value<'_>) -> Vec<Function<'_>> {
    let constant =
        operand.as_global().filter(|global| global.is_local() && global.is_constant_variable());
    match constant.and_then(|block| block.initializer()) {
        Some(block) => block.operands().filter_map(Value::as_function).collect(),
        None => operand.as_function().into_iter().collect(),
    }
}
