//! x86: the psABI's levels and one above them, 32-bit x86, and the CPUID bit of each feature.

use super::{Architecture, Feature, Isa, Level};

pub static X86_64: Architecture = Architecture {
    name: "x86-64",
    isa: Isa::X86_64,
    detects_without_system: true,
    levels: &[
        Level {
            name: "x86-64",
            adds: &["64bit", "cmov", "cx8", "fxsr", "mmx", "sse", "sse2"],
            tune: "generic",
            vector_bits: 128,
            is_rare: false,
        },
        Level {
            name: "x86-64-v2",
            adds: &["sse3", "ssse3", "sse4.1", "sse4.2", "crc32", "popcnt", "cx16", "sahf"],
            tune: "x86-64-v2",
            vector_bits: 128,
            is_rare: true,
        },
        Level {
            name: "x86-64-v3",
            adds: &["xsave", "avx", "f16c", "movbe", "lzcnt", "bmi", "bmi2", "fma", "avx2"],
            tune: "x86-64-v3",
            vector_bits: 256,
            is_rare: false,
        },
        // The CPUs that stop here slow their clocks for 512-bit code.
        Level {
            name: "x86-64-v4",
            adds: &["avx512f", "avx512cd", "avx512dq", "avx512bw", "avx512vl"],
            tune: "x86-64-v4",
            vector_bits: 256,
            is_rare: false,
        },
        // What Ice Lake, Zen 4 and their successors share.
        Level {
            name: "x86-64-v4x",
            adds: &[
                "avx512ifma",
                "avx512vbmi",
                "avx512vbmi2",
                "avx512vnni",
                "avx512bitalg",
                "avx512vpopcntdq",
                "gfni",
            ],
            tune: "x86-64-v4",
            vector_bits: 512,
            is_rare: false,
        },
    ],
    features: FEATURES,
    companions: &[("sse4.2", "crc32"), ("sse4.2", "popcnt"), ("avx", "xsave")],
    sources: SOURCES,
    vector_base: &["sse2"],
    portable_vector_bits: 128,
    wide_registers: &[("avx512f", 512), ("avx", 256)],
    has_x87_baseline: false,
    respell: |_| None,
    scalable_feature: None,
    convention_feature: None,
    wide_atomics: &["cx8", "cx16"],
    dispensable: &[
        "fma",
        "f16c",
        "bmi",
        "bmi2",
        "lzcnt",
        "movbe",
        "popcnt",
        "crc32",
        "cx16",
        "sahf",
        "gfni",
        "avx512ifma",
        "avx512vnni",
        "avx512vbmi",
        "avx512vbmi2",
        "avx512bitalg",
        "avx512vpopcntdq",
    ],
    unchecked_alignment: Some(8),
    lists_absent_features: false,
    has_ordered_reductions: false,
    forwards_variadic: true,
    call_registers: &[],
};

/// SSE2 rounds each operation where the x87 keeps extra bits, so it is the `vector_base` here:
/// over an x87 baseline, only marked functions are cloned.
pub static I386: Architecture = Architecture {
    name: "i386",
    isa: Isa::X86_32,
    levels: &[
        Level { name: "i386", adds: &[], tune: "generic", vector_bits: 128, is_rare: false },
        Level {
            name: "sse2",
            adds: &["cmov", "cx8", "fxsr", "mmx", "sse", "sse2"],
            tune: "generic",
            vector_bits: 128,
            is_rare: false,
        },
    ],
    portable_vector_bits: 0,
    wide_registers: &[],
    has_x87_baseline: true,
    convention_feature: Some("sse2"),
    ..X86_64
};

/// The leaf that stands for the registers which the operating system saves, and not for CPUID.
pub const OS_STATE_LEAF: u32 = u32::MAX;

/// For each bit of that source, the bits of XCR0 that must be set.
pub const XCR0_MASKS: [u64; 4] = [0x6, 0xe6, 0x6_0000, 0x8_0000];
const ANY: u8 = 0;
const AVX: u8 = 1 << 0;
const AVX512: u8 = 1 << 1;
const AMX: u8 = 1 << 2;
const APX: u8 = 1 << 3;

/// Indexes into [`SOURCES`].
#[derive(Clone, Copy)]
enum Source {
    Leaf1Ecx = 1,
    Leaf1Edx,
    Leaf7Ebx,
    Leaf7Ecx,
    Leaf7Edx,
    Leaf7Sub1Eax,
    Leaf7Sub1Edx,
    LeafDSub1Eax,
    Leaf14Ebx,
    Leaf19Ebx,
    Leaf1eSub1Eax,
    Leaf24Ebx,
    Ext1Ecx,
    Ext1Edx,
    Ext8Ebx,
}
use Source::*;

/// A CPUID leaf, a subleaf, and a register from EAX (0) to EDX (3).
const SOURCES: &[[u32; 3]] = &[
    [OS_STATE_LEAF, 0, 0],
    [0x1, 0, 2],
    [0x1, 0, 3],
    [0x7, 0, 1],
    [0x7, 0, 2],
    [0x7, 0, 3],
    [0x7, 1, 0],
    [0x7, 1, 3],
    [0xd, 1, 0],
    [0x14, 0, 1],
    [0x19, 0, 1],
    [0x1e, 1, 0],
    [0x24, 0, 1],
    [0x8000_0001, 0, 2],
    [0x8000_0001, 0, 3],
    [0x8000_0008, 0, 1],
];

const fn unprompted(name: &'static str, source: Source, bit: u8, gate: u8) -> Feature {
    Feature::unprompted(name, source as u8, bit, gate)
}

const fn on_request(name: &'static str, source: Source, bit: u8, gate: u8) -> Feature {
    unprompted(name, source, bit, gate).on_request()
}

/// Of two targets that are otherwise equal, the one with the later feature is tried first.
const FEATURES: &[Feature] = &[
    unprompted("64bit", Ext1Edx, 29, ANY),
    unprompted("cmov", Leaf1Edx, 15, ANY),
    unprompted("cx8", Leaf1Edx, 8, ANY),
    unprompted("fxsr", Leaf1Edx, 24, ANY),
    unprompted("mmx", Leaf1Edx, 23, ANY),
    unprompted("sse", Leaf1Edx, 25, ANY),
    unprompted("sse2", Leaf1Edx, 26, ANY),
    unprompted("sse3", Leaf1Ecx, 0, ANY),
    unprompted("ssse3", Leaf1Ecx, 9, ANY),
    unprompted("sse4.1", Leaf1Ecx, 19, ANY),
    unprompted("sse4.2", Leaf1Ecx, 20, ANY),
    unprompted("crc32", Leaf1Ecx, 20, ANY),
    unprompted("popcnt", Leaf1Ecx, 23, ANY),
    unprompted("cx16", Leaf1Ecx, 13, ANY),
    unprompted("sahf", Ext1Ecx, 0, ANY),
    // OSXSAVE: the instructions fault until the operating system enables them.
    unprompted("xsave", Leaf1Ecx, 27, ANY),
    unprompted("avx", Leaf1Ecx, 28, AVX),
    unprompted("f16c", Leaf1Ecx, 29, AVX),
    unprompted("movbe", Leaf1Ecx, 22, ANY),
    unprompted("lzcnt", Ext1Ecx, 5, ANY),
    unprompted("bmi", Leaf7Ebx, 3, ANY),
    unprompted("bmi2", Leaf7Ebx, 8, ANY),
    unprompted("fma", Leaf1Ecx, 12, AVX),
    unprompted("avx2", Leaf7Ebx, 5, AVX),
    unprompted("avx512f", Leaf7Ebx, 16, AVX512),
    unprompted("avx512cd", Leaf7Ebx, 28, AVX512),
    unprompted("avx512dq", Leaf7Ebx, 17, AVX512),
    unprompted("avx512bw", Leaf7Ebx, 30, AVX512),
    unprompted("avx512vl", Leaf7Ebx, 31, AVX512),
    unprompted("avx512ifma", Leaf7Ebx, 21, AVX512),
    unprompted("avx512vbmi", Leaf7Ecx, 1, AVX512),
    unprompted("avx512vbmi2", Leaf7Ecx, 6, AVX512),
    unprompted("avx512vnni", Leaf7Ecx, 11, AVX512),
    unprompted("avx512bitalg", Leaf7Ecx, 12, AVX512),
    unprompted("avx512vpopcntdq", Leaf7Ecx, 14, AVX512),
    unprompted("gfni", Leaf7Ecx, 8, ANY),
    unprompted("avx512bf16", Leaf7Sub1Eax, 5, AVX512),
    unprompted("avx512fp16", Leaf7Edx, 23, AVX512),
    unprompted("avx10.1", Leaf7Sub1Edx, 19, AVX512),
    // One bit of a version number. Some later versions read as absent, which is safe.
    unprompted("avx10.2", Leaf24Ebx, 1, AVX512),
    unprompted("avxvnni", Leaf7Sub1Eax, 4, AVX),
    unprompted("avxifma", Leaf7Sub1Eax, 23, AVX),
    unprompted("avxvnniint8", Leaf7Sub1Edx, 4, AVX),
    unprompted("avxvnniint16", Leaf7Sub1Edx, 10, AVX),
    unprompted("avxneconvert", Leaf7Sub1Edx, 5, AVX),
    unprompted("sse4a", Ext1Ecx, 6, ANY),
    unprompted("fma4", Ext1Ecx, 16, AVX),
    unprompted("xop", Ext1Ecx, 11, AVX),
    unprompted("tbm", Ext1Ecx, 21, ANY),
    on_request("adx", Leaf7Ebx, 19, ANY),
    on_request("aes", Leaf1Ecx, 25, ANY),
    on_request("amx-avx512", Leaf1eSub1Eax, 7, AMX),
    on_request("amx-bf16", Leaf7Edx, 22, AMX),
    on_request("amx-complex", Leaf7Sub1Edx, 8, AMX),
    on_request("amx-fp16", Leaf7Sub1Eax, 21, AMX),
    on_request("amx-fp8", Leaf1eSub1Eax, 4, AMX),
    on_request("amx-int8", Leaf7Edx, 25, AMX),
    on_request("amx-movrs", Leaf1eSub1Eax, 8, AMX),
    on_request("amx-tf32", Leaf1eSub1Eax, 6, AMX),
    on_request("amx-tile", Leaf7Edx, 24, AMX),
    on_request("apxf", Leaf7Sub1Edx, 21, APX),
    on_request("avx512vp2intersect", Leaf7Edx, 8, AVX512),
    on_request("cldemote", Leaf7Ecx, 25, ANY),
    on_request("clflushopt", Leaf7Ebx, 23, ANY),
    on_request("clwb", Leaf7Ebx, 24, ANY),
    on_request("clzero", Ext8Ebx, 0, ANY),
    on_request("cmpccxadd", Leaf7Sub1Eax, 7, ANY),
    on_request("enqcmd", Leaf7Ecx, 29, ANY),
    on_request("fsgsbase", Leaf7Ebx, 0, ANY),
    on_request("hreset", Leaf7Sub1Eax, 22, ANY),
    on_request("invpcid", Leaf7Ebx, 10, ANY),
    on_request("kl", Leaf19Ebx, 0, ANY),
    on_request("lwp", Ext1Ecx, 15, ANY),
    on_request("movdir64b", Leaf7Ecx, 28, ANY),
    on_request("movdiri", Leaf7Ecx, 27, ANY),
    on_request("movrs", Leaf7Sub1Eax, 31, ANY),
    on_request("mwaitx", Ext1Ecx, 29, ANY),
    on_request("pclmul", Leaf1Ecx, 1, ANY),
    on_request("pconfig", Leaf7Edx, 18, ANY),
    on_request("pku", Leaf7Ecx, 4, ANY),
    on_request("prefetchi", Leaf7Sub1Edx, 14, ANY),
    on_request("prfchw", Ext1Ecx, 8, ANY),
    on_request("ptwrite", Leaf14Ebx, 4, ANY),
    on_request("raoint", Leaf7Sub1Eax, 3, ANY),
    on_request("rdpid", Leaf7Ecx, 22, ANY),
    on_request("rdrnd", Leaf1Ecx, 30, ANY),
    on_request("rdseed", Leaf7Ebx, 18, ANY),
    on_request("rtm", Leaf7Ebx, 11, ANY),
    on_request("serialize", Leaf7Edx, 14, ANY),
    on_request("sgx", Leaf7Ebx, 2, ANY),
    on_request("sha", Leaf7Ebx, 29, ANY),
    on_request("sha512", Leaf7Sub1Eax, 0, AVX),
    on_request("shstk", Leaf7Ecx, 7, ANY),
    on_request("sm3", Leaf7Sub1Eax, 1, AVX),
    on_request("sm4", Leaf7Sub1Eax, 2, AVX),
    on_request("tsxldtrk", Leaf7Edx, 16, ANY),
    on_request("uintr", Leaf7Edx, 5, ANY),
    on_request("usermsr", Leaf7Sub1Edx, 15, ANY),
    on_request("vaes", Leaf7Ecx, 9, AVX),
    on_request("vpclmulqdq", Leaf7Ecx, 10, AVX),
    on_request("waitpkg", Leaf7Ecx, 5, ANY),
    on_request("wbnoinvd", Ext8Ebx, 9, ANY),
    on_request("widekl", Leaf19Ebx, 2, ANY),
    on_request("xsavec", LeafDSub1Eax, 1, AVX),
    on_request("xsaveopt", LeafDSub1Eax, 0, AVX),
    on_request("xsaves", LeafDSub1Eax, 3, AVX),
];
