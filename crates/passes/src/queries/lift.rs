//! Turns what clang emits for `__builtin_cpu_supports` into queries.
//!
//! Clang tests bits in a variable of the compiler's run-time library. As queries they need no
//! library, fold, obey `TAILOR_CPU`, work before constructors, and always agree with dispatch.

use std::collections::HashSet;

use tailor_llvm::{Builder, Function, Inst, IntPredicate, Module, Opcode, Value};
use tailor_model::features::FeatureSet;

use crate::arch::{DETECTIONS, FeatureWords, Machine};
use crate::pass::{Context, Pass, When};

pub const LIFT: Pass = Pass {
    name: "tailor-lift-queries",
    about: "Turn __builtin_cpu_supports into queries that can be folded",
    when: When::Finishing,
    run,
};

pub const LIFT_HWCAP: Pass =
    Pass { name: "tailor-lift-hwcap-queries", about: "The same as tailor-lift-queries", ..LIFT };

fn all_words() -> impl Iterator<Item = &'static FeatureWords> {
    DETECTIONS.iter().flat_map(|detection| detection.words)
}

fn run(cx: &Context) {
    for words in all_words() {
        let variable = cx.module.variable(words.variable).filter(|found| found.is_declaration());
        if let Some(variable) = variable
            && let Some(machine) = cx.machine()
        {
            for load in loads_through(variable.into()) {
                lift(machine, words, load);
            }
            variable.erase_if_unused();
        }
        if let Some(initializer) = words.initializer.and_then(|name| cx.module.function(name))
            && initializer.is_declaration()
            && initializer.return_type().is_void()
            && cx.module.variable(words.variable).is_none()
            && cx.machine().is_some()
        {
            let calls = initializer.call_sites().into_iter();
            calls.filter(|call| call.opcode() == Opcode::LLVMCall).for_each(Inst::erase);
            initializer.erase_if_unused();
        }
    }
}

/// The functions that ask about the CPU in a way that has not been lifted yet.
pub fn askers(module: Module<'_>) -> HashSet<Function<'_>> {
    let variables = all_words().filter_map(|words| module.variable(words.variable));
    variables.flat_map(|variable| loads_through(variable.into())).map(Inst::function).collect()
}

fn loads_through(address: Value) -> Vec<Inst> {
    let loads =
        |user: Value<'_>| user.as_inst().is_some_and(|inst| inst.opcode() == Opcode::LLVMLoad);
    let mut found = Vec::new();
    for user in address.users() {
        if loads(user) {
            found.extend(user.as_inst());
        } else if user.is_constant() && user.as_global().is_none() && user.ty().is_pointer() {
            found.extend(loads_through(user));
        }
    }
    found
}

fn only_user(inst: Inst) -> Option<Inst> {
    match inst.users()[..] {
        [user] => user.as_inst(),
        _ => None,
    }
}

/// Replaces `(load & mask) == mask`, if that is all that is done with the load.
fn lift(machine: &Machine, words: &FeatureWords, load: Inst) -> Option<()> {
    let module = load.function().module();
    let (base, offset) = module.base_and_offset(load.operand(0));
    let first_bit = u32::try_from((offset - words.offset).checked_mul(8)?).ok();
    let first_bit = first_bit.filter(|_| base.as_global() == module.variable(words.variable))?;
    let masked = only_user(load).filter(|inst| inst.opcode() == Opcode::LLVMAnd)?;
    let mask = masked.operand(1).as_u64()?;
    let test = only_user(masked).filter(|inst| {
        inst.int_predicate() == Some(IntPredicate::LLVMIntEQ)
            && inst.operand(1) == masked.operand(1)
    })?;
    let wanted: FeatureSet = (0..64)
        .filter(|bit| mask >> bit & 1 == 1)
        .map(|bit| machine.queried(&(words.name_of)(first_bit + bit)?))
        .collect::<Option<_>>()?;
    test.replace_with(super::ask(&Builder::before(test), module, machine.arch, wanted));
    masked.erase();
    load.erase();
    Some(())
}
