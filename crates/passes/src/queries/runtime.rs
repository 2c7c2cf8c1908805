//! Adds `runtime/detect.c` and its tables to a module.

use tailor_llvm::{Function, Global, Inst, Linkage, Module};
use tailor_model::arch::{Architecture, LEVEL_NAME_SIZE};
use tailor_model::stable_hash;

use crate::arch::Machine;
use crate::ir::target;

#[derive(Clone, Copy)]
pub struct Runtime<'m> {
    pub state: Global<'m>,
    /// Fills in the state and returns its first word.
    pub detect: Function<'m>,
}

impl<'m> Runtime<'m> {
    /// The module's copy, which is added if need be.
    pub fn of(module: Module<'m>, machine: &Machine) -> Self {
        let (bitcode, tables) = (machine.detection.code, tables(machine.arch));
        // Objects share one copy only if they agree on all of it, so any two releases can be linked together.
        let contents = bitcode.iter().chain(tables.iter().flat_map(|(_, bytes)| bytes));
        let group = format!("__tailor_detect_{:08x}", stable_hash(contents.copied()) >> 32);
        let state_name = group.replace("detect", "state");
        if let (Some(state), Some(detect)) = (module.variable(&state_name), module.function(&group))
        {
            return Self { state, detect };
        }

        module.link("tailor's run-time code", bitcode).expect("the run-time code links");
        let state = module.variable("__tailor_state").expect("the run-time code has its state");
        let detect =
            module.function("__tailor_detect").expect("the run-time code has its function");
        for (global, name) in [(state, &state_name), (*detect, &group)] {
            global.set_name(name);
            global.make_shared_hidden();
            global.set_comdat(Some(&group));
        }
        for attribute in ["cold", "noinline", "noprofile", "nosanitize_coverage"] {
            detect.attributes().add(attribute);
        }
        detect.calls().filter_map(Inst::callee).chain([detect]).for_each(fit_float_abi);
        for (name, bytes) in tables {
            let declaration = module.variable(name).expect("the run-time code reads every table");
            let table = module.add_variable("__tailor_table", module.bytes(&bytes), true);
            table.set_linkage(Linkage::LLVMPrivateLinkage);
            table.set_comdat(Some(&group));
            table.set_alignment(4);
            declaration.replace_uses_with(table);
            declaration.erase_if_unused();
        }
        Self { state, detect }
    }
}

/// RISC-V's back end wants every function to have the registers that the module's ABI names.
fn fit_float_abi(function: Function) {
    let abi = function.module().flag("target-abi").and_then(|abi| abi.as_text());
    if let Some(registers @ ("f" | "d")) = abi.as_ref().and_then(|abi| abi.strip_prefix("lp64"))
        && target::features(function).is_some()
    {
        target::append(function, '+', [registers]);
    }
}

/// The tables as the C structures lay them out on a little-endian machine.
fn tables(arch: &Architecture) -> [(&'static str, Vec<u8>); 4] {
    let bytes =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let counts = [arch.sources.len(), arch.features.len(), arch.levels.len()];
    let counts = counts.map(|count| u32::try_from(count).expect("the tables are small"));
    let probes = arch
        .features
        .iter()
        .flat_map(|feature| [feature.probe.source, feature.probe.bit, feature.probe.gate]);
    let levels = arch.levels.iter().enumerate().flat_map(|(index, level)| {
        let name = level.name.bytes().chain(std::iter::repeat(0)).take(LEVEL_NAME_SIZE);
        bytes(&arch.feature_words(arch.level_features(index))).into_iter().chain(name)
    });
    [
        ("__tailor_counts", bytes(&counts)),
        ("__tailor_sources", bytes(arch.sources.as_flattened())),
        ("__tailor_probes", probes.collect()),
        ("__tailor_levels", levels.collect()),
    ]
}
