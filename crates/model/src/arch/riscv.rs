//! 64-bit RISC-V on Linux: its levels, and each extension's bit in `riscv_hwprobe`.

use super::{Architecture, Feature, Isa, Level};

pub static RISCV64: Architecture = Architecture {
    name: "riscv64",
    isa: Isa::RiscV64,
    detects_without_system: false,
    levels: &[
        level("riscv64", &["i", "m", "a", "f", "d", "c"], 64),
        level("riscv64-b", &["zba", "zbb", "zbs"], 64),
        level("riscv64-v", &["v", "zve32x", "zve32f", "zve64x", "zve64f", "zve64d"], 128),
        // No profile requires Zbc, so it comes last: a CPU without it still gets its vectors.
        Level { is_rare: true, ..level("riscv64-v-zbc", &["zbc"], 128) },
    ],
    features: FEATURES,
    implications: IMPLICATIONS,
    companions: &[],
    sources: &[[VECTOR_STATE_KEY, 0, 0], [BASE_BEHAVIOR_KEY, 0, 0], [EXTENSIONS_KEY, 0, 0]],
    vector_base: &["d"],
    portable_vector_bits: 0,
    wide_registers: &[],
    has_x87_baseline: false,
    respell,
    scalable_feature: Some("zve32x"),
    convention_feature: Some("zve32x"),
    wide_atomics: &[],
    dispensable: &[],
    unchecked_alignment: None,
    lists_absent_features: true,
    has_ordered_reductions: true,
    forwards_variadic: false,
    call_registers: &["x1", "x2", "x10", "x11", "x12", "x13", "x14", "x15", "x16", "x17"],
};

/// Stands for whether the kernel lets this process use vectors, which only `AT_HWCAP` tells.
pub const VECTOR_STATE_KEY: u32 = u32::MAX;
const BASE_BEHAVIOR_KEY: u32 = 3;
const EXTENSIONS_KEY: u32 = 4;

/// Reads `b`, a profile such as `rva22u64`, or an ISA string such as `rv64gcv_zbc`.
fn respell(name: &str) -> Option<Vec<String>> {
    if name == "b" || (name.starts_with("rva") && name.ends_with("u64")) {
        return Some(vec![name.to_owned()]);
    }
    let mut parts = name.strip_prefix("rv64")?.split('_');
    let letters = parts.next().filter(|letters| letters.starts_with(['i', 'g']))?;
    let letters = letters.replace('g', "imafd");
    Some(letters.chars().map(String::from).chain(parts.map(str::to_owned)).collect())
}

const fn level(name: &'static str, adds: &'static [&'static str], vector_bits: u32) -> Level {
    Level { name, adds, tune: "generic-rv64", vector_bits, is_rare: false }
}

const fn base(name: &'static str, bit: u8) -> Feature {
    Feature::unprompted(name, 1, bit, 0)
}

const fn scalar(name: &'static str, bit: u8) -> Feature {
    Feature::unprompted(name, 2, bit, 0)
}

const fn vector(name: &'static str, bit: u8) -> Feature {
    Feature::unprompted(name, 2, bit, 1)
}

const FEATURES: &[Feature] = &[
    base("i", 0),
    base("m", 0),
    base("a", 0),
    scalar("f", 0),
    scalar("d", 0),
    scalar("c", 1),
    scalar("zba", 3),
    scalar("zbb", 4),
    scalar("zbs", 5),
    scalar("zbc", 7),
    vector("v", 2),
    // V holds these, and older kernels report only V.
    vector("zve32x", 2),
    vector("zve32f", 2),
    vector("zve64x", 2),
    vector("zve64f", 2),
    vector("zve64d", 2),
    scalar("zicond", 35),
    scalar("zfhmin", 28),
    scalar("zfh", 27),
    scalar("zfa", 32),
    scalar("zcb", 44),
    scalar("zbkb", 8),
    scalar("zbkc", 9),
    scalar("zbkx", 10),
    scalar("zacas", 34),
    vector("zvkb", 19),
    vector("zvbb", 17),
    vector("zvfhmin", 31),
    vector("zvfh", 30),
    vector("zvbc", 18).on_request(),
    scalar("zicboz", 6).on_request(),
    scalar("zihintntl", 29).on_request(),
    scalar("zihintpause", 36).on_request(),
    scalar("zimop", 42).on_request(),
    scalar("zcmop", 47).on_request(),
    scalar("zawrs", 48).on_request(),
    scalar("zknd", 11).on_request(),
    scalar("zkne", 12).on_request(),
    scalar("zknh", 13).on_request(),
    scalar("zksed", 14).on_request(),
    scalar("zksh", 15).on_request(),
    scalar("zkt", 16).on_request(),
    vector("zvkg", 20).on_request(),
    vector("zvkned", 21).on_request(),
    vector("zvknha", 22).on_request(),
    vector("zvknhb", 23).on_request(),
    vector("zvksed", 24).on_request(),
    vector("zvksh", 25).on_request(),
    vector("zvkt", 26).on_request(),
    scalar("zicntr", 50).on_request(),
    scalar("zihpm", 51).on_request(),
    scalar("zfbfmin", 52).on_request(),
    vector("zvfbfmin", 53).on_request(),
    vector("zvfbfwma", 54).on_request(),
    scalar("zicbom", 55).on_request(),
    scalar("zabha", 58).on_request(),
];

const IMPLICATIONS: &[(&str, &str)] = &[
    ("v", "zve64d"),
    ("zve32f", "zve32x"),
    ("zve64x", "zve32x"),
    ("zve64f", "zve32f zve64x"),
    ("zve64d", "zve64f"),
    ("zfh", "zfhmin"),
    ("zvkb", "zve32x"),
    ("zvbb", "zvkb"),
    ("zvfhmin", "zve32f"),
    ("zvfh", "zfhmin zvfhmin"),
    ("zvbc", "zve64x"),
    ("zvkg", "zve32x"),
    ("zvkned", "zve32x"),
    ("zvknha", "zve32x"),
    ("zvknhb", "zve64x"),
    ("zvksed", "zve32x"),
    ("zvksh", "zve32x"),
    ("zvfbfmin", "zve32f"),
    ("zvfbfwma", "zfbfmin zvfbfmin"),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn isa_strings_are_split_into_extensions() {
        assert_eq!(respell("rv64gcv_zbc").unwrap().join(" "), "i m a f d c v zbc");
        assert_eq!(respell("rv64v"), None);
    }

    #[test]
    fn vectors_need_the_kernels_consent() {
        let level = |sources: [u64; 3]| RISCV64.level_of(RISCV64.detect(&sources));
        assert_eq!(level([1, 1, 0xbf]), Some(3));
        assert_eq!(level([0, 1, 0xbf]), Some(1));
        assert_eq!(level([1, 0, 0]), None);
    }
}
