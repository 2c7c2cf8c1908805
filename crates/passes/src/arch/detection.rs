//! How programs of each architecture find out what their CPU has: tailor's way, and clang's.

use tailor_llvm::target::{
    aarch64_cpu_supports_bit, riscv_cpu_supports_bit, x86_cpu_supports_name,
};
use tailor_model::arch::aarch64::{AARCH64, ACLE_NAMES};
use tailor_model::arch::riscv::RISCV64;
use tailor_model::arch::{Architecture, Isa};

pub struct Detection {
    pub isa: Isa,
    /// `runtime/detect.c` as bitcode.
    pub code: &'static [u8],
    /// The same for Windows, where tailor serves that.
    pub windows_code: Option<&'static [u8]>,
    /// Where assembly text cannot turn every feature off for one function, that code has the
    /// command line's features, less these, which are all that it would use.
    pub avoided: Option<&'static [&'static str]>,
    /// What clang reads for `__builtin_cpu_supports`.
    pub words: &'static [FeatureWords],
}

/// A variable of the compiler's run-time library that holds a bit for each feature.
pub struct FeatureWords {
    pub variable: &'static str,
    /// Where bit 0 would lie in it, in bytes.
    pub offset: i64,
    pub name_of: fn(u32) -> Option<String>,
    /// A function that does nothing but fill it in, and that only recent libraries have.
    pub initializer: Option<&'static str>,
}

macro_rules! bitcode {
    ($name:literal) => {
        include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bc"))
    };
}

const X86_WORDS: &[FeatureWords] = &[
    FeatureWords {
        variable: "__cpu_model",
        offset: 12,
        name_of: x86_cpu_supports_name,
        initializer: None,
    },
    FeatureWords {
        variable: "__cpu_features2",
        offset: -4,
        name_of: x86_cpu_supports_name,
        initializer: None,
    },
];

pub static DETECTIONS: &[Detection] = &[
    Detection {
        isa: Isa::X86_64,
        code: bitcode!("x86-64"),
        windows_code: Some(bitcode!("x86-64-windows")),
        avoided: None,
        words: X86_WORDS,
    },
    Detection {
        isa: Isa::X86_32,
        code: bitcode!("i386"),
        windows_code: None,
        avoided: None,
        words: X86_WORDS,
    },
    Detection {
        isa: Isa::AArch64,
        code: bitcode!("aarch64"),
        windows_code: None,
        avoided: None,
        words: &[FeatureWords {
            variable: "__aarch64_cpu_features",
            offset: 0,
            name_of: |bit| {
                let others = ACLE_NAMES.iter().map(|(name, _)| *name);
                search(&AARCH64, others, |name| aarch64_cpu_supports_bit(name) == Some(bit))
            },
            initializer: Some("__init_cpu_features_resolver"),
        }],
    },
    Detection {
        isa: Isa::RiscV64,
        code: bitcode!("riscv64"),
        windows_code: None,
        avoided: Some(&["zba", "zbb", "zbs", "zicond", "zcb"]),
        words: &[FeatureWords {
            variable: "__riscv_feature_bits",
            offset: 8,
            name_of: |bit| {
                search(&RISCV64, ["b"], |name| riscv_cpu_supports_bit(name) == Some(bit))
            },
            initializer: Some("__init_riscv_feature_bits"),
        }],
    },
];

fn search(
    arch: &Architecture,
    others: impl IntoIterator<Item = &'static str>,
    is_meant: impl Fn(&str) -> bool,
) -> Option<String> {
    let mut names = arch.features.iter().map(|feature| feature.name).chain(others);
    names.find(|name| is_meant(name)).map(str::to_owned)
}
