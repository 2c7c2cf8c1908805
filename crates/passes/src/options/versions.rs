//! Has clang's resolver test for the level that a version names, such as `arch=x86-64-v3`.
//!
//! Clang was given the level's features. It ranks a version by its highest feature alone, so it
//! may try one for `avx2` first.

use std::iter::successors;

use tailor_llvm::{Block, Builder, Function, Inst, Opcode, Value};
use tailor_model::arch::x86::X86_64;
use tailor_model::features::FeatureSet;
use tailor_model::function_options::target::named_level;

use crate::arch::Machine;
use crate::ir::{Facts, names};
use crate::pass::Context;
use crate::queries;

pub fn test_levels(cx: &Context) {
    for version in cx.module.functions().into_iter().filter(|at| at.has_fact(names::VERSIONED)) {
        if version.fact(names::STATED_TARGET).is_some_and(|list| named_level(&list).is_some())
            && let Some(machine) = cx.machine()
            && let Some(wanted) = stated(machine, version)
        {
            let choices = version.users().into_iter().filter_map(Value::as_inst);
            for choice in choices.filter(|&at| at.opcode() == Opcode::LLVMRet || at.is_must_tail())
            {
                amend(machine, choice.block(), wanted);
            }
        }
    }
}

/// The features that a version's target names, unless it names a CPU.
fn stated(machine: &Machine, version: Function) -> Option<FeatureSet> {
    let meaning = |option: &str| match named_level(option) {
        Some(level) => Some(machine.arch.set_of(X86_64.names(X86_64.level_features(level)))),
        None if option.starts_with("tune=") => Some(FeatureSet::default()),
        None => machine.queried(option),
    };
    version.fact(names::STATED_TARGET)?.split(',').map(meaning).collect()
}

/// The conditional branch that alone leads to a block.
fn test_before(block: Block<'_>) -> Option<Inst<'_>> {
    let [only] = block.predecessors()[..] else { return None };
    only.terminator()
        .filter(|branch| branch.opcode() == Opcode::LLVMBr && branch.operand_count() == 3)
}

/// Makes the resolver reach `choice` only with `wanted`, and pass by the versions that it holds.
fn amend(machine: &Machine, choice: Block, wanted: FeatureSet) {
    let module = choice.function().module();
    let is_held = |branch: Inst| {
        let operands = branch.block().successors()[0].insts().flat_map(|inst| inst.operands());
        let mut theirs =
            operands.filter_map(Value::as_function).filter_map(|at| stated(machine, at));
        theirs.any(|theirs| wanted.contains(theirs) && theirs != wanted)
    };
    let tests = successors(test_before(choice), |branch| test_before(branch.block()));
    for (index, branch) in tests.enumerate().filter(|&(index, at)| index == 0 || is_held(at)) {
        let builder = Builder::before(branch);
        let has = *queries::ask(&builder, module, machine.arch, wanted);
        let passes = if index == 0 {
            has
        } else {
            builder.binary(Opcode::LLVMXor, has, has.ty().constant(1))
        };
        branch.set_operand(0, builder.binary(Opcode::LLVMAnd, branch.operand(0), passes));
    }
}
