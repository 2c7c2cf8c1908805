//! Turns what clang emits for `__builtin_cpu_supports` on x86 into queries.
//!
//! Clang tests bits of libgcc's feature words. As queries they fold, obey `TAILOR_CPU`, work
//! before constructors, and always agree with dispatch.

use std::collections::HashSet;

use tailor_llvm::{
    Builder, Function, Inst, IntPredicate, Module, Opcode, Value, x86_cpu_supports_name,
};
use tailor_model::features::FeatureSet;

use crate::context::Context;
use crate::machine::Machine;
use crate::pipeline::{Pass, When};

pub const LIFT: Pass = Pass {
    name: "tailor-lift-queries",
    about: "Turn __builtin_cpu_supports into queries that can be folded",
    when: When::Finishing,
    run,
};

/// Each of libgcc's variables, and the offset at which its first feature word would lie.
const VARIABLES: [(&str, i64); 2] = [("__cpu_model", 12), ("__cpu_features2", -4)];

/// What `__builtin_cpu_supports` reads on other architectures.
const OTHER_VARIABLES: [&str; 2] = ["__aarch64_cpu_features", "__riscv_feature_bits"];

fn run(cx: &Context) {
    for (name, first_word) in VARIABLES {
        let Some(variable) = cx.module.variable(name).filter(|found| found.is_declaration()) else {
            continue;
        };
        let Some(machine) = cx.machine() else { return };
        for load in loads_through(variable.into()) {
            let (base, offset) = cx.module.base_and_offset(load.operand(0));
            let first_bit =
                u32::try_from((offset - first_word) * 8).ok().filter(|bit| bit % 32 == 0);
            if let Some(first_bit) = first_bit.filter(|_| base == variable.into()) {
                lift(cx, machine, load, first_bit);
            }
        }
        variable.erase_if_unused();
    }
}

/// The functions that ask about the CPU in a way that has not been lifted yet.
pub fn askers(module: Module<'_>) -> HashSet<Function<'_>> {
    let names = VARIABLES.into_iter().map(|(name, _)| name).chain(OTHER_VARIABLES);
    let variables = names.filter_map(|name| module.variable(name));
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
fn lift<'m>(cx: &Context<'_, 'm>, machine: &Machine, load: Inst<'m>, first_bit: u32) -> Option<()> {
    let masked = only_user(load)
        .filter(|inst| inst.opcode() == Opcode::LLVMAnd && inst.ty().int_bits() == Some(32))?;
    let mask = masked.operand(1).as_u64()?;
    let test = only_user(masked).filter(|inst| {
        inst.int_predicate() == Some(IntPredicate::LLVMIntEQ)
            && inst.operand(1) == masked.operand(1)
    })?;
    let wanted: FeatureSet = (0..32)
        .filter(|bit| mask >> bit & 1 == 1)
        .map(|bit| machine.queried(&x86_cpu_supports_name(first_bit + bit)?))
        .collect::<Option<_>>()?;
    test.replace_with(super::ask(&Builder::before(test), cx.module, machine.arch, wanted));
    masked.erase();
    load.erase();
    Some(())
}
