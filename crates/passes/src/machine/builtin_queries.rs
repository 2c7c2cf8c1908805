//! Turns what clang emits for `__builtin_cpu_supports` on AArch64 and RISC-V into queries.
//!
//! Clang tests bits of a variable that only recent run-time libraries define. As queries they
//! need no library, fold, obey `TAILOR_CPU`, and always agree with dispatch.

use tailor_llvm::packs::{aarch64_cpu_supports_bit, riscv_cpu_supports_bit};
use tailor_llvm::{Builder, Global, Inst, IntPredicate, Opcode};
use tailor_model::arch::aarch64::ACLE_NAMES;
use tailor_model::features::FeatureSet;

use super::Machine;
use crate::context::Context;
use crate::pipeline::{Pass, When};
use crate::queries;

pub const LIFT: Pass = Pass {
    name: "tailor-lift-hwcap-queries",
    about: "Turn __builtin_cpu_supports on AArch64 and RISC-V into queries that can be folded",
    when: When::Finishing,
    run,
};

/// A variable of the run-time library that holds a bit for each feature.
struct Source {
    variable: &'static str,
    /// Where its bits start, in bytes.
    offset: i64,
    bit_of: fn(&str) -> Option<u32>,
    /// What `__builtin_cpu_init` calls to fill it in.
    initializer: Option<&'static str>,
}

const SOURCES: [Source; 2] = [
    Source {
        variable: "__aarch64_cpu_features",
        offset: 0,
        bit_of: aarch64_cpu_supports_bit,
        initializer: None,
    },
    Source {
        variable: "__riscv_feature_bits",
        offset: 8,
        bit_of: riscv_cpu_supports_bit,
        initializer: Some("__init_riscv_feature_bits"),
    },
];

fn run(cx: &Context) {
    for source in &SOURCES {
        if let Some(variable) = cx.module.variable(source.variable)
            && variable.is_declaration()
            && let Some(machine) = cx.machine()
        {
            let insts = cx.module.definitions().into_iter().flat_map(|function| function.insts());
            let loads: Vec<_> = insts.filter(|inst| inst.opcode() == Opcode::LLVMLoad).collect();
            for load in loads {
                lift(machine, source, variable, load);
            }
            variable.erase_if_unused();
        }
        if let Some(initializer) = source.initializer.and_then(|name| cx.module.function(name))
            && initializer.is_declaration()
            && initializer.return_type().is_void()
            && cx.module.variable(source.variable).is_none()
            && cx.machine().is_some()
        {
            let calls = initializer.call_sites().into_iter();
            calls.filter(|call| call.opcode() == Opcode::LLVMCall).for_each(Inst::erase);
            initializer.erase_if_unused();
        }
    }
}

/// Replaces `(load & mask) == mask`, if the load reads the variable and serves nothing else.
fn lift<'m>(
    machine: &Machine,
    source: &Source,
    variable: Global<'m>,
    load: Inst<'m>,
) -> Option<()> {
    let module = variable.module();
    let (base, offset) = module.base_and_offset(load.operand(0));
    let first_bit = u32::try_from((offset - source.offset).checked_mul(8)?).ok();
    let first_bit = first_bit.filter(|_| base == *variable)?;
    let user = |inst: Inst<'m>| <[_; 1]>::try_from(inst.users()).ok()?[0].as_inst();
    let masked = user(load).filter(|inst| inst.opcode() == Opcode::LLVMAnd)?;
    let mask = masked.operand(1);
    let test = user(masked).filter(|inst| {
        inst.int_predicate() == Some(IntPredicate::LLVMIntEQ) && inst.operand(1) == mask
    })?;

    let mask = mask.as_u64()?;
    let features = machine.arch.features.iter().map(|feature| feature.name);
    let names = features.chain(ACLE_NAMES.iter().map(|(name, _)| *name)).chain(["b"]);
    let asked = |bit| names.clone().find(|name| (source.bit_of)(name) == Some(first_bit + bit));
    let wanted: FeatureSet = (0..64)
        .filter(|bit| mask >> bit & 1 == 1)
        .map(|bit| machine.queried(asked(bit)?))
        .collect::<Option<_>>()?;
    test.replace_with(queries::ask(&Builder::before(test), module, machine.arch, wanted));
    masked.erase();
    load.erase();
    Some(())
}
