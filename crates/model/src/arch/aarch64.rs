//! AArch64 on Linux: its levels, and each feature's bit in the auxiliary vector.

use super::{Architecture, Feature, Isa, Level};

pub static AARCH64: Architecture = Architecture {
    name: "aarch64",
    isa: Isa::AArch64,
    detects_without_system: false,
    levels: &[
        level("aarch64", &["fp-armv8", "neon"], "generic", 128),
        // Cortex-A55 and A75, Neoverse N1, Apple M1, and their successors.
        level("aarch64-dotprod", &["crc", "lse", "rdm", "fullfp16", "dotprod"], "generic", 128),
        // The CPUs that stop here have 256-bit vectors.
        level("aarch64-sve", &["sve"], "neoverse-v1", 256),
        level("aarch64-sve2", &["sve2"], "generic", 128),
    ],
    features: FEATURES,
    implications: IMPLICATIONS,
    companions: &[],
    sources: &[[AT_HWCAP, 0, 0], [AT_HWCAP2, 0, 0]],
    vector_base: &["neon"],
    portable_vector_bits: 128,
    wide_registers: &[],
    has_x87_baseline: false,
    respell,
    scalable_feature: Some("sve"),
    convention_feature: None,
    wide_atomics: &[],
    dispensable: &[],
    unchecked_alignment: None,
    lists_absent_features: false,
    has_ordered_reductions: true,
    forwards_variadic: true,
    call_registers: &["x1", "x2", "x3", "x4", "x5", "x6", "x7"],
};

const AT_HWCAP: u32 = 16;
const AT_HWCAP2: u32 = 26;

/// The names that Arm's C extensions give to features, where LLVM's differ.
pub const ACLE_NAMES: &[(&str, &[&str])] = &[
    ("fp", &["fp-armv8"]),
    ("simd", &["neon"]),
    ("fp16", &["fullfp16"]),
    ("rdma", &["rdm"]),
    ("jscvt", &["jsconv"]),
    ("fcma", &["complxnum"]),
    ("rcpc2", &["rcpc-immo"]),
    ("flagm2", &["altnzcv"]),
    ("frintts", &["fptoint"]),
    ("dpb", &["ccpp"]),
    ("dpb2", &["ccdp"]),
    ("rng", &["rand"]),
    ("memtag", &["mte"]),
    ("pmull", &["aes"]),
    ("crypto", &["aes", "sha2"]),
    ("sve2-aes", &["sve2", "sve-aes"]),
    ("sve2-bitperm", &["sve2", "sve-bitperm"]),
    ("sve2-sha3", &["sve2", "sve-sha3"]),
    ("sve2-sm4", &["sve2", "sve-sm4"]),
];

fn respell(name: &str) -> Option<Vec<String>> {
    if let Some((_, features)) = ACLE_NAMES.iter().find(|(acle, _)| *acle == name) {
        return Some(features.iter().map(|&feature| feature.to_owned()).collect());
    }
    let version = name.strip_prefix("armv")?.strip_suffix("-a")?;
    // Clang turns SVE2 on for every version of Armv9.
    let sve2 = version.starts_with('9').then(|| "sve2".to_owned());
    Some([format!("v{version}a")].into_iter().chain(sve2).collect())
}

const fn level(
    name: &'static str,
    adds: &'static [&'static str],
    tune: &'static str,
    vector_bits: u32,
) -> Level {
    Level { name, adds, tune, vector_bits, is_rare: false }
}

const fn hwcap(name: &'static str, bit: u8) -> Feature {
    Feature::unprompted(name, 0, bit, 0)
}

const fn hwcap2(name: &'static str, bit: u8) -> Feature {
    Feature::unprompted(name, 1, bit, 0)
}

const FEATURES: &[Feature] = &[
    hwcap("fp-armv8", 0),
    hwcap("neon", 1),
    hwcap("crc", 7),
    hwcap("lse", 8),
    hwcap("rdm", 12),
    hwcap("fullfp16", 10),
    hwcap("dotprod", 20),
    hwcap("sve", 22),
    hwcap2("sve2", 1),
    // LLVM's `aes` holds PMULL, whose bit this is.
    hwcap("aes", 4).on_request(),
    hwcap("sha2", 6).on_request(),
    hwcap("sha3", 17).on_request(),
    hwcap("sm4", 19).on_request(),
    hwcap("fp16fml", 23),
    hwcap("jsconv", 13),
    hwcap("complxnum", 14),
    hwcap("rcpc", 15),
    hwcap("rcpc-immo", 26),
    hwcap("flagm", 27),
    hwcap2("altnzcv", 7),
    hwcap2("fptoint", 8),
    hwcap2("i8mm", 13),
    hwcap2("bf16", 14),
    hwcap2("cssc", 34),
    hwcap2("mops", 43),
    hwcap2("rcpc3", 46),
    hwcap2("sve-aes", 3).on_request(),
    hwcap2("sve-bitperm", 4).on_request(),
    hwcap2("sve-sha3", 5).on_request(),
    hwcap2("sve-sm4", 6).on_request(),
    hwcap2("f32mm", 10).on_request(),
    hwcap2("f64mm", 11).on_request(),
    hwcap("ccpp", 16).on_request(),
    hwcap2("ccdp", 0).on_request(),
    hwcap("dit", 24).on_request(),
    hwcap("ssbs", 28).on_request(),
    hwcap("sb", 29).on_request(),
    hwcap2("rand", 16).on_request(),
    hwcap2("bti", 17).on_request(),
    hwcap2("mte", 18).on_request(),
    hwcap2("wfxt", 31).on_request(),
    hwcap2("sme", 23).on_request(),
    hwcap2("sme-i16i64", 24).on_request(),
    hwcap2("sme-f64f64", 25).on_request(),
    hwcap2("sme2", 37).on_request(),
    hwcap2("sve2p1", 36).on_request(),
    hwcap2("sme2p1", 38).on_request(),
    hwcap2("hbc", 44).on_request(),
    hwcap2("lse128", 47).on_request(),
];

const IMPLICATIONS: &[(&str, &str)] = &[
    ("sve", "fullfp16"),
    ("sve2", "sve"),
    ("sha3", "sha2"),
    ("fp16fml", "fullfp16"),
    ("rcpc-immo", "rcpc"),
    ("altnzcv", "flagm"),
    ("rcpc3", "rcpc-immo"),
    ("sve-aes", "aes"),
    ("sve-sha3", "sha3"),
    ("sve-sm4", "sm4"),
    ("f32mm", "sve"),
    ("f64mm", "sve"),
    ("ccdp", "ccpp"),
    ("sme", "fullfp16 bf16"),
    ("sme-i16i64", "sme"),
    ("sme-f64f64", "sme"),
    ("sme2", "sme"),
    ("sve2p1", "sve2"),
    ("sme2p1", "sme2"),
    ("lse128", "lse"),
];
