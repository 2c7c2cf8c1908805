//! x86's features, by their bits in CPUID.

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
use cpuid::*;

table! {
    any(target_arch = "x86", target_arch = "x86_64");
    features {
        fxsr "fxsr" [] has(LEAF_1_EDX, 24);
        mmx "mmx" [] has(LEAF_1_EDX, 23);
        sse "sse" [] has(LEAF_1_EDX, 25);
        sse2 "sse2" [sse] has(LEAF_1_EDX, 26);
        sse3 "sse3" [sse2] has(LEAF_1_ECX, 0);
        ssse3 "ssse3" [sse3] has(LEAF_1_ECX, 9);
        sse4_1 "sse4.1" [ssse3] has(LEAF_1_ECX, 19);
        popcnt "popcnt" [] has(LEAF_1_ECX, 23);
        sse4_2 "sse4.2" [sse4_1 popcnt] has(LEAF_1_ECX, 20);
        sse4a "sse4a" [sse3] has(EXTENDED_1_ECX, 6);
        cmpxchg16b "cmpxchg16b" [] has(LEAF_1_ECX, 13);
        lahfsahf "lahfsahf" [] has(EXTENDED_1_ECX, 0);
        xsave "xsave" [] has(LEAF_1_ECX, 27);
        xsaveopt "xsaveopt" [xsave] has(LEAF_D_1_EAX, 0) && saves(AVX_STATE);
        xsavec "xsavec" [xsave] has(LEAF_D_1_EAX, 1) && saves(AVX_STATE);
        xsaves "xsaves" [xsave] has(LEAF_D_1_EAX, 3) && saves(AVX_STATE);
        avx "avx" [sse4_2 xsave] has(LEAF_1_ECX, 28) && saves(AVX_STATE);
        f16c "f16c" [avx] has(LEAF_1_ECX, 29);
        fma "fma" [avx] has(LEAF_1_ECX, 12);
        avx2 "avx2" [avx] has(LEAF_7_EBX, 5);
        movbe "movbe" [] has(LEAF_1_ECX, 22);
        lzcnt "lzcnt" [] has(EXTENDED_1_ECX, 5);
        bmi1 "bmi1" [] has(LEAF_7_EBX, 3);
        bmi2 "bmi2" [] has(LEAF_7_EBX, 8);
        tbm "tbm" [] has(EXTENDED_1_ECX, 21);
        adx "adx" [] has(LEAF_7_EBX, 19);
        rtm "rtm" [] has(LEAF_7_EBX, 11);
        rdrand "rdrand" [] has(LEAF_1_ECX, 30);
        rdseed "rdseed" [] has(LEAF_7_EBX, 18);
        aes "aes" [sse2] has(LEAF_1_ECX, 25);
        pclmulqdq "pclmulqdq" [sse2] has(LEAF_1_ECX, 1);
        sha "sha" [sse2] has(LEAF_7_EBX, 29);
        gfni "gfni" [sse2] has(LEAF_7_ECX, 8);
        kl "kl" [sse2] has(LEAF_19_EBX, 0);
        widekl "widekl" [kl] has(LEAF_19_EBX, 2);
        vaes "vaes" [avx2 aes] has(LEAF_7_ECX, 9);
        vpclmulqdq "vpclmulqdq" [avx pclmulqdq] has(LEAF_7_ECX, 10);
        sha512 "sha512" [avx2] has(LEAF_7_1_EAX, 0);
        sm3 "sm3" [avx] has(LEAF_7_1_EAX, 1);
        sm4 "sm4" [avx2] has(LEAF_7_1_EAX, 2);
        avxvnni "avxvnni" [avx2] has(LEAF_7_1_EAX, 4);
        avxifma "avxifma" [avx2] has(LEAF_7_1_EAX, 23);
        avxneconvert "avxneconvert" [avx2] has(LEAF_7_1_EDX, 5);
        avxvnniint8 "avxvnniint8" [avx2] has(LEAF_7_1_EDX, 4);
        avxvnniint16 "avxvnniint16" [avx2] has(LEAF_7_1_EDX, 10);
        avx512f "avx512f" [avx2 fma f16c] has(LEAF_7_EBX, 16) && saves(AVX512_STATE);
        avx512cd "avx512cd" [avx512f] has(LEAF_7_EBX, 28);
        avx512dq "avx512dq" [avx512f] has(LEAF_7_EBX, 17);
        avx512bw "avx512bw" [avx512f] has(LEAF_7_EBX, 30);
        avx512vl "avx512vl" [avx512f] has(LEAF_7_EBX, 31);
        avx512ifma "avx512ifma" [avx512f] has(LEAF_7_EBX, 21);
        avx512vbmi "avx512vbmi" [avx512bw] has(LEAF_7_ECX, 1);
        avx512vbmi2 "avx512vbmi2" [avx512bw] has(LEAF_7_ECX, 6);
        avx512vnni "avx512vnni" [avx512f] has(LEAF_7_ECX, 11);
        avx512bitalg "avx512bitalg" [avx512bw] has(LEAF_7_ECX, 12);
        avx512vpopcntdq "avx512vpopcntdq" [avx512f] has(LEAF_7_ECX, 14);
        avx512vp2intersect "avx512vp2intersect" [avx512f] has(LEAF_7_EDX, 8);
        avx512bf16 "avx512bf16" [avx512bw] has(LEAF_7_1_EAX, 5);
        avx512fp16 "avx512fp16" [avx512bw] has(LEAF_7_EDX, 23);
    }
    groups {
        x86_64 "x86-64" [fxsr mmx sse2];
        x86_64_v2 "x86-64-v2" [x86_64 sse4_2 cmpxchg16b lahfsahf];
        x86_64_v3 "x86-64-v3" [x86_64_v2 avx2 f16c fma movbe lzcnt bmi1 bmi2];
        x86_64_v4 "x86-64-v4" [x86_64_v3 avx512cd avx512dq avx512bw avx512vl];
        x86_64_v4x "x86-64-v4x" [x86_64_v4 avx512ifma avx512vbmi avx512vbmi2 avx512vnni avx512bitalg avx512vpopcntdq gfni];
        // LLVM's names, which `TAILOR_CPU` may hold.
        bmi "bmi" [bmi1];
        cx16 "cx16" [cmpxchg16b];
        sahf "sahf" [lahfsahf];
        pclmul "pclmul" [pclmulqdq];
        rdrnd "rdrnd" [rdrand];
    }
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
#[allow(unsafe_code, unused_unsafe)]
mod cpuid {
    #[cfg(target_arch = "x86")]
    use core::arch::x86::{__cpuid_count, _xgetbv};
    #[cfg(target_arch = "x86_64")]
    use core::arch::x86_64::{__cpuid_count, _xgetbv};

    /// A leaf, a subleaf, and a register from EAX (0) to EDX (3).
    type Source = (u32, u32, usize);

    pub const LEAF_1_ECX: Source = (1, 0, 2);
    pub const LEAF_1_EDX: Source = (1, 0, 3);
    pub const LEAF_7_EBX: Source = (7, 0, 1);
    pub const LEAF_7_ECX: Source = (7, 0, 2);
    pub const LEAF_7_EDX: Source = (7, 0, 3);
    pub const LEAF_7_1_EAX: Source = (7, 1, 0);
    pub const LEAF_7_1_EDX: Source = (7, 1, 3);
    pub const LEAF_D_1_EAX: Source = (0xd, 1, 0);
    pub const LEAF_19_EBX: Source = (0x19, 0, 1);
    pub const EXTENDED_1_ECX: Source = (0x8000_0001, 0, 2);

    /// The bits of XCR0 for the registers that the operating system must save.
    pub const AVX_STATE: u64 = 0x6;
    pub const AVX512_STATE: u64 = 0xe6;

    pub fn has((leaf, subleaf, register): Source, bit: u32) -> bool {
        // SAFETY: every CPU that Rust supports has the instruction.
        let [highest, found] =
            unsafe { [__cpuid_count(leaf & 1 << 31, 0), __cpuid_count(leaf, subleaf)] };
        leaf <= highest.eax
            && [found.eax, found.ebx, found.ecx, found.edx][register] >> bit & 1 == 1
    }

    pub fn saves(registers: u64) -> bool {
        // SAFETY: this bit says that the instruction exists and is enabled.
        has(LEAF_1_ECX, 27) && unsafe { _xgetbv(0) } & registers == registers
    }
}
