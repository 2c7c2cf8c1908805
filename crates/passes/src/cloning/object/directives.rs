//! Names the clones' extensions in assembly text, where LLVM does not, so that it assembles again.

use tailor_model::arch::Isa;
use tailor_model::features::FeatureSet;

use crate::pass::{Context, Pass, When};

pub const ANNOUNCE: Pass = Pass {
    name: "tailor-announce-extensions",
    about: "Tell an AArch64 assembler of the extensions that the module's functions add",
    when: When::Finishing,
    run,
};

/// The features that LLVM's assembler and GNU's both know by LLVM's name for them.
const SAME_NAMES: [&str; 21] = [
    "crc", "lse", "dotprod", "sve", "sve2", "aes", "sha2", "sha3", "sm4", "fp16fml", "rcpc",
    "flagm", "i8mm", "bf16", "cssc", "mops", "f32mm", "f64mm", "sb", "ssbs", "sme",
];

/// And those that they know by another.
const OTHER_NAMES: [(&str, &str); 8] = [
    ("rdm", "rdma"),
    ("fullfp16", "fp16"),
    ("rand", "rng"),
    ("mte", "memtag"),
    ("sve-aes", "sve2-aes"),
    ("sve-bitperm", "sve2-bitperm"),
    ("sve-sha3", "sve2-sha3"),
    ("sve-sm4", "sve2-sm4"),
];

fn run(cx: &Context) {
    let is_due = cx.platform().triple.isa == Isa::AArch64 && !cx.host.phase().precedes_link();
    let Some(machine) = is_due.then(|| cx.machine()).flatten() else { return };
    let used: FeatureSet =
        cx.module.definitions().into_iter().map(|at| machine.features_of(at)).collect();
    let known = || SAME_NAMES.map(|name| (name, name)).into_iter().chain(OTHER_NAMES);
    let mut added = used - cx.baseline(machine);
    let (cpu, features) = cx.host.default_target();
    // GNU's assembler has the dot products only from this version, and the directive forgets all extensions.
    if added.contains(machine.arch.set_of(["dotprod"]))
        && !machine.tables.enabled(&cpu, &features).contains("v8.2a")
    {
        cx.module.append_assembly(".arch armv8.2-a");
        added = used;
    }
    for feature in machine.arch.names(added) {
        if let Some((_, extension)) = known().find(|(name, _)| *name == feature) {
            cx.module.append_assembly(&format!(".arch_extension {extension}"));
        }
    }
}
