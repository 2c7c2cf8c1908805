//! Gives OpenMP regions and blocks the options of the function that they were written in.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst, Module, Opcode, Value};

use super::file::File;
use crate::ir::{Facts, names, target};
use crate::pass::Context;

/// The functions of OpenMP's run-time library that take code which clang has made, and nothing else.
const TAKE_HELPERS: [&str; 10] = [
    "__kmpc_fork_call",
    "__kmpc_fork_call_if",
    "__kmpc_fork_teams",
    "__kmpc_omp_task_alloc",
    "__kmpc_omp_target_task_alloc",
    "__kmpc_taskloop",
    "__kmpc_taskloop_5",
    "__kmpc_reduce",
    "__kmpc_reduce_nowait",
    "__kmpc_copyprivate",
];

/// Those that take or return a record in which clang stores such code.
const SHARE_RECORDS: [&str; 4] = [
    "__kmpc_omp_task_alloc",
    "__kmpc_omp_target_task_alloc",
    "__kmpc_taskred_init",
    "__kmpc_taskred_modifier_init",
];

/// The code that clang has made for OpenMP's library to call. The front end sees no declaration of it.
fn helpers<'m>(module: Module<'m>) -> Vec<Function<'m>> {
    let calls = |names: &'static [&str]| {
        names.iter().filter_map(move |name| module.function(name)).flat_map(Function::call_sites)
    };
    let records: HashSet<Value> = calls(&SHARE_RECORDS)
        .flat_map(|call| call.arguments().into_iter().chain([call.into()]))
        .collect();
    let is_in_record = |user: Value<'m>| {
        user.as_inst().is_some_and(|store| store.opcode() == Opcode::LLVMStore)
            && records.contains(&module.base_and_offset(user.operand(1)).0)
    };
    let passed: HashSet<_> = calls(&TAKE_HELPERS).flat_map(Inst::arguments).collect();
    let is_helper =
        |at: Value<'m>| passed.contains(&at) || at.users().into_iter().any(is_in_record);
    module.definitions().into_iter().filter(|&at| at.is_local() && is_helper(at.into())).collect()
}

/// Returns the functions that inherited anything.
pub fn inherit<'m>(cx: &Context<'_, 'm>, file: &File) -> Vec<Function<'m>> {
    helpers(cx.module).into_iter().for_each(|helper| helper.add_fact(names::OUTLINED));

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
        let own = [names::OWN_TARGET, names::STATED_TARGET.any(), names::GIVEN_TARGET.any()];
        names::SETTINGS.into_iter().chain(own).chain(names::MARKS)
    };
    parents.retain(|&at| !file.is_plain(at) || inherited().any(|fact| at.has_fact(fact)));
    while let Some(parent) = parents.pop() {
        let used: Vec<_> =
            parent.insts().flat_map(|inst| inst.operands()).flat_map(functions_in).collect();
        let mut seen = HashSet::new();
        for code in used.into_iter().filter(|&at| at.has_fact(names::OUTLINED) && seen.insert(at)) {
            if !heirs.contains(&code) {
                let heir = for_sole_use(code, parent);
                target::copy(heir, parent);
                inherited().for_each(|fact| heir.copy_fact(fact, parent));
                heirs.push(heir);
                parents.push(heir);
            }
        }
    }
    heirs
}

/// The code itself, or a copy if other functions use it too, as they do a declared reduction.
fn for_sole_use<'m>(code: Function<'m>, parent: Function<'m>) -> Function<'m> {
    let uses = code.users().into_iter().filter_map(Value::as_inst);
    let (own, others): (Vec<_>, Vec<_>) = uses.partition(|at| at.function() == parent);
    if own.is_empty() || others.is_empty() {
        return code;
    }
    let copy = code.duplicate();
    for inst in own {
        (0..inst.operand_count())
            .filter(|&index| inst.operand(index) == code.into())
            .for_each(|index| inst.set_operand(index, copy));
    }
    copy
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
