//! Adds `runtime/detect.c` and its tables to a module.
//!
//! The linker keeps one copy of a group, and a reference into another copy must then be by a global
//! name. Tools that seal a library make such names local. So nothing names the group that holds the
//! detection: callers reach it as the start of its section, which only the final link defines.

use tailor_llvm::{CallingConvention, Function, Global, Inst, Linkage, Module, Value};
use tailor_model::arch::Architecture;
use tailor_model::stable_hash;

use crate::arch::Machine;
use crate::ir::target::PROTECTIONS;
use crate::ir::{is_freestanding, target, users_of};
use crate::pass::Context;

/// The first priority that programs may use.
const START_PRIORITY: u32 = 101;

/// How the features start that constrain all of a program's code, and add no instruction to it.
const CONSTRAINTS: [&str; 8] = [
    "+reserve-",
    "+call-saved-",
    "+retpoline",
    "+lvi-",
    "+harden-sls",
    "+fix-cortex",
    "+strict-align",
    "+execute-only",
];

#[derive(Clone, Copy)]
pub struct Runtime<'m> {
    pub state: Global<'m>,
    /// Fills in the state and returns its first word.
    pub ask: Function<'m>,
}

impl<'m> Runtime<'m> {
    /// The module's copy, which is added if need be. `asker` shows how the file is compiled.
    pub fn of(cx: &Context<'_, 'm>, machine: &Machine, asker: Function<'m>) -> Self {
        let (module, tables, is_coff) =
            (cx.module, tables(machine.arch), cx.platform().triple.is_mingw);
        let bitcode =
            machine.detection.windows_code.filter(|_| is_coff).unwrap_or(machine.detection.code);
        let features = features(cx, machine);
        // A freestanding program may be cut out of its file by a list of sections, and COFF has no
        // symbol for a section's start.
        let is_hosted = !is_freestanding(asker) && !is_coff;
        let protections =
            PROTECTIONS.map(|name| (asker.attributes().has(name), asker.attributes().text(name)));
        let keeps_vectors = keeps_vectors(cx, machine, asker);
        // Objects share one copy only if they agree on all of it, so any two releases can be linked together.
        let settings = format!("{features:?} {protections:?} {is_hosted} {keeps_vectors}");
        let parts =
            tables.iter().map(|(_, bytes)| &bytes[..]).chain([bitcode, settings.as_bytes()]);
        let hash = stable_hash(parts.flatten().copied()) >> 32;
        let hashed = |name: &str| format!("{name}_{hash:08x}");
        let find = || {
            let state = module.variable(&hashed("__tailor_state"))?;
            Some(Self { state, ask: module.function(&hashed("__tailor_ask"))? })
        };
        if let Some(runtime) = find() {
            return runtime;
        }

        module.link("tailor's run-time code", bitcode).expect("the run-time code links");
        let [detect, ask] = ["__tailor_detect", "__tailor_ask"]
            .map(|name| module.function(name).expect("the run-time code has its functions"));
        let [state, kept] = ["__tailor_state", "__tailor_kept"]
            .map(|name| module.variable(name).expect("the run-time code has its variables"));
        let start = module.function("__tailor_start");
        let functions = [detect, ask].into_iter().chain(start);
        let helpers: Vec<_> =
            detect.calls().filter_map(Inst::callee).filter(|at| at.is_local()).collect();
        for function in functions.clone().chain(helpers.iter().copied()) {
            for attribute in ["cold", "noprofile", "nosanitize_coverage"] {
                function.attributes().add(attribute);
            }
            for name in PROTECTIONS {
                function.attributes().copy(name, asker.attributes());
            }
            for (sign, name) in &features {
                target::append(function, *sign, [name]);
            }
            function.attributes().add("noimplicitfloat");
            if !keeps_vectors {
                give_up_vectors(function);
            }
            let named =
                function.insts().flat_map(|inst| inst.operands()).filter_map(Value::as_function);
            named.chain([function]).for_each(fit_float_abi);
        }
        for symbol in functions.map(|function| *function).chain([state]) {
            symbol.set_name(&hashed(&symbol.name()));
            symbol.make_shared_hidden();
        }
        let data = fill_in(module, detect, tables);
        if is_hosted {
            let code = helpers.iter().chain([&detect]).map(|function| **function);
            code.chain(data.iter().copied()).for_each(|part| part.set_comdat(Some(&detect.name())));
            detect.set_section(&hashed("clone_probe"));
            kept.set_name(&hashed("__start_clone_probe"));
            start.inspect(|start| start.register_structor(false, START_PRIORITY));
        } else {
            kept.replace_uses_with(detect);
            kept.erase_if_unused();
            start.inspect(|start| _ = start.erase_if_unused());
        }
        if is_coff {
            // COFF shares only what has a group, and GNU's linker takes no group of several symbols.
            for part in [*detect, *ask, state].into_iter().chain(data) {
                if part.is_local() {
                    part.set_name(&hashed(&part.name()));
                    part.make_shared_hidden();
                }
                part.set_comdat(Some(&part.name()));
            }
        }
        Self { state, ask }
    }

    /// Has a new function compiled as this code is.
    pub fn compile_alike(self, function: Function<'m>) {
        target::copy(function, self.ask);
        PROTECTIONS
            .into_iter()
            .for_each(|name| function.attributes().copy(name, self.ask.attributes()));
    }
}

/// Whether the code preserves its caller's vector registers, where its convention offers that.
/// A kernel must not touch them. With AVX, LLVM follows such a call by `vzeroupper`, on which a
/// program would die before it could refuse an older CPU.
fn keeps_vectors(cx: &Context, machine: &Machine, asker: Function) -> bool {
    let baseline = cx.baseline(machine);
    let is_shunned =
        ["noimplicitfloat", "use-soft-float"].iter().any(|name| asker.attributes().has(name));
    let has_wide = machine
        .arch
        .wide_registers
        .iter()
        .any(|(name, _)| baseline.contains(machine.arch.set_of([name])));
    machine.has_vectors(baseline) && !is_shunned && !has_wide
}

fn give_up_vectors(function: Function) {
    if function.calling_convention() == CallingConvention::PRESERVE_ALL {
        function.set_calling_convention(CallingConvention::PRESERVE_MOST);
    }
    for call in
        function.calls().filter(|call| call.calling_convention() == CallingConvention::PRESERVE_ALL)
    {
        call.set_calling_convention(CallingConvention::PRESERVE_MOST);
    }
}

/// Defines the tables, and returns all the data that only `detect` uses.
fn fill_in<'m>(module: Module<'m>, detect: Function<'m>, tables: Tables) -> Vec<Global<'m>> {
    for (name, bytes) in tables {
        let declaration = module.variable(name).expect("the run-time code reads every table");
        let table = module.add_variable(&format!("{name}_table"), module.bytes(&bytes), true);
        table.set_linkage(Linkage::LLVMPrivateLinkage);
        table.set_alignment(4);
        declaration.replace_uses_with(table);
        declaration.erase_if_unused();
    }
    // The linker merges literals by itself.
    let is_detects =
        |at: &Global<'m>| at.is_local() && !at.is_literal() && users_of(**at).contains(&detect);
    module.variables().into_iter().filter(is_detects).collect()
}

/// The features that the code takes over from the command line. It is compiled for the oldest CPU,
/// because a program that needs a newer one may ask in order to refuse politely.
fn features(cx: &Context, machine: &Machine) -> Vec<(char, String)> {
    let (_, listed) = cx.host.default_target();
    let avoided = machine.detection.avoided;
    let is_taken = |flag: &&str| match avoided {
        Some(_) => flag.starts_with('+'),
        None => CONSTRAINTS.iter().any(|start| flag.starts_with(start)),
    };
    let taken = listed.split(',').filter(is_taken).map(|flag| ('+', flag[1..].to_owned()));
    taken.chain(avoided.into_iter().flatten().map(|&name| ('-', name.to_owned()))).collect()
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

type Tables = [(&'static str, Vec<u8>); 4];

/// The tables as the C structures lay them out on a little-endian machine.
fn tables(arch: &Architecture) -> Tables {
    let bytes =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let counts = [arch.sources.len(), arch.features.len(), arch.levels.len()];
    let counts = counts.map(|count| u32::try_from(count).expect("the tables are small"));
    let probes = arch
        .features
        .iter()
        .flat_map(|feature| [feature.probe.source, feature.probe.bit, feature.probe.gate]);
    let names = arch.caps().flat_map(|(name, features)| {
        let hash = stable_hash(name.bytes()).to_le_bytes();
        bytes(&arch.feature_words(features)).into_iter().chain(hash.into_iter().take(4))
    });
    [
        ("__tailor_counts", bytes(&counts)),
        ("__tailor_sources", bytes(arch.sources.as_flattened())),
        ("__tailor_probes", probes.collect()),
        ("__tailor_names", names.collect()),
    ]
}
