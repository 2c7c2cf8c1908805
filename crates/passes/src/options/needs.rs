//! Which functions could not be compiled for the baseline, though their target was only given.

use std::collections::HashSet;

use tailor_llvm::{Function, Inst, Value};

use super::file::File;
use super::wide::Vectors;
use crate::ir::{Facts, names};
use crate::pass::Context;

pub type Needy<'m> = HashSet<Function<'m>>;

/// How the intrinsics of each architecture begin.
const OF_A_TARGET: [&str; 7] = [
    "llvm.x86.",
    "llvm.aarch64.",
    "llvm.arm.",
    "llvm.riscv.",
    "llvm.ppc.",
    "llvm.s390.",
    "llvm.loongarch.",
];

/// Those that every x86-64 CPU has.
const OF_EVERY_X86: [&str; 4] =
    ["llvm.x86.sse.", "llvm.x86.sse2.", "llvm.x86.rdtsc", "llvm.x86.flags."];

/// Others of x86's, by the feature that they need. The first row that fits counts.
const OF_A_FEATURE: [(&str, &str); 9] = [
    ("llvm.x86.sse3.", "sse3"),
    ("llvm.x86.ssse3.", "ssse3"),
    ("llvm.x86.sse41.", "sse4.1"),
    ("llvm.x86.sse42.crc32.", "crc32"),
    ("llvm.x86.sse42.", "sse4.2"),
    ("llvm.x86.avx.", "avx"),
    ("llvm.x86.avx2.vpdpb", "avxvnniint8"),
    ("llvm.x86.avx2.vpdpw", "avxvnniint16"),
    ("llvm.x86.avx2.", "avx2"),
];

pub fn find<'m>(cx: &Context<'_, 'm>, file: &File, vectors: &Vectors<'m>) -> Needy<'m> {
    let needs = |function: Function<'m>| {
        // A caller through a pointer cannot know which convention it has.
        (function.is_address_taken() && vectors.is_in_signature(function))
            || function
                .insts()
                .any(|inst| inst.ty().lanes().is_some() && cx.module.bits_of(inst.ty()).is_none())
            || function.calls().any(|call| call_needs(file, vectors, call))
    };
    let given = cx.module.definitions().into_iter().filter(|&at| at.has_fact(names::GIVEN_TARGET));
    given.filter(|&function| file.is_wider(function) && needs(function)).collect()
}

fn call_needs<'m>(file: &File, vectors: &Vectors<'m>, call: Inst<'m>) -> bool {
    let is_forced =
        |callee: Function| callee.attributes().has("alwaysinline") && file.is_wider(callee);
    is_beyond_baseline(file, call)
        || match call.callee().filter(|callee| !callee.is_declaration() || callee.is_intrinsic()) {
            Some(callee) => is_forced(callee),
            None => vectors.is_in_call(call),
        }
}

/// Whether this call is an intrinsic or assembly that the baseline may have no way to compile.
pub fn is_beyond_baseline(file: &File, call: Inst) -> bool {
    let has_sse2 = || file.features(file.baseline)("sse2");
    if let Some(constraints) = call.assembly_constraints() {
        let is_empty =
            call.called_value().and_then(Value::as_inline_asm).is_some_and(|text| text.is_empty());
        // The x86 assembler takes any instruction, so only an operand's register can be missing.
        let is_new = |operand: &str| {
            ["mm16", "ymm", "zmm", "{k"].iter().any(|name| operand.contains(name))
                || (!operand.contains('{') && operand.contains(['k', 'v']))
        };
        return if has_sse2() { constraints.split(',').any(is_new) } else { !is_empty };
    }
    let begins = |prefixes: &[&str]| {
        call.callee()
            .is_some_and(|callee| prefixes.iter().any(|prefix| callee.name_starts_with(prefix)))
    };
    let is_allowed_by_flags = || {
        let row = OF_A_FEATURE.iter().find(|(prefix, _)| begins(&[prefix]));
        row.is_some_and(|(_, feature)| file.features(file.baseline)(feature))
    };
    begins(&OF_A_TARGET) && !(begins(&OF_EVERY_X86) && has_sse2()) && !is_allowed_by_flags()
}
