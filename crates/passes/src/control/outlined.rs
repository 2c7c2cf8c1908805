//! Gives OpenMP regions and blocks the options of the function that they were written in.

use tailor_llvm::{Function, Value};

use super::facts::{self, GIVEN_TARGET, OWN_TARGET};
use super::file::{File, copy_target};
use crate::cloning::MARKS;
use crate::context::Context;

/// Parts of the names that clang gives to what it outlines. No identifier holds one.
const NAMES: [&str; 4] = [".omp_", ".omp.", "__captured_stmt", "_block_invoke"];

fn is_outlined(function: Function) -> bool {
    function.is_local()
        && !function.is_declaration()
        && NAMES.iter().any(|part| function.name().contains(part))
}

/// Returns the functions that inherited anything.
pub fn inherit<'m>(cx: &Context<'_, 'm>, file: &File) -> Vec<Function<'m>> {
    let (outlined, mut parents): (Vec<_>, Vec<_>) =
        cx.module.definitions().into_iter().partition(|&function| is_outlined(function));
    let mut heirs = Vec::new();
    if outlined.is_empty() {
        return heirs;
    }
    let inherited = || facts::SETTINGS.into_iter().chain([OWN_TARGET, GIVEN_TARGET]).chain(MARKS);
    parents.retain(|&at| !file.is_plain(at) || inherited().any(|name| at.attributes().has(name)));
    while let Some(parent) = parents.pop() {
        for heir in parent.insts().flat_map(|inst| inst.operands()).flat_map(functions_in) {
            if outlined.contains(&heir) && !heirs.contains(&heir) {
                copy_target(heir, parent);
                inherited().for_each(|name| heir.attributes().copy(name, parent.attributes()));
                heirs.push(heir);
                parents.push(heir);
            }
        }
    }
    heirs
}

/// The function that an operand is, or those in the constant of a block that captures nothing.
fn functions_in(operand: Value<'_>) -> Vec<Function<'_>> {
    let is_block = operand.name_starts_with("__block_literal_global");
    match operand.as_global().filter(|_| is_block).and_then(|block| block.initializer()) {
        Some(block) => block.operands().filter_map(Value::as_function).collect(),
        None => operand.as_function().into_iter().collect(),
    }
}
