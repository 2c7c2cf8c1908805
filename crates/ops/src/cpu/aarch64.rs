//! AArch64's features, which only the operating system knows.

#[cfg(all(target_arch = "aarch64", feature = "std"))]
macro_rules! has {
    ($name:tt) => {
        std::arch::is_aarch64_feature_detected!($name)
    };
}

#[cfg(all(target_arch = "aarch64", not(feature = "std")))]
macro_rules! has {
    ($name:tt) => {
        cfg!(target_feature = $name)
    };
}

table! {
    target_arch = "aarch64";
    features {
        neon "neon" [] has!("neon");
        crc "crc" [] has!("crc");
        lse "lse" [] has!("lse");
        rdm "rdm" [neon] has!("rdm");
        fp16 "fp16" [neon] has!("fp16");
        dotprod "dotprod" [neon] has!("dotprod");
        fhm "fhm" [fp16] has!("fhm");
        sve "sve" [fp16] has!("sve");
        sve2 "sve2" [sve] has!("sve2");
        aes "aes" [neon] has!("aes");
        sha2 "sha2" [neon] has!("sha2");
        sha3 "sha3" [sha2] has!("sha3");
        sm4 "sm4" [neon] has!("sm4");
        jsconv "jsconv" [] has!("jsconv");
        fcma "fcma" [neon] has!("fcma");
        rcpc "rcpc" [] has!("rcpc");
        rcpc2 "rcpc2" [rcpc] has!("rcpc2");
        flagm "flagm" [] has!("flagm");
        frintts "frintts" [] has!("frintts");
        i8mm "i8mm" [neon] has!("i8mm");
        bf16 "bf16" [neon] has!("bf16");
        f32mm "f32mm" [sve] has!("f32mm");
        f64mm "f64mm" [sve] has!("f64mm");
        sve2_aes "sve2-aes" [sve2 aes] has!("sve2-aes");
        sve2_bitperm "sve2-bitperm" [sve2] has!("sve2-bitperm");
        sve2_sha3 "sve2-sha3" [sve2 sha3] has!("sve2-sha3");
        sve2_sm4 "sve2-sm4" [sve2 sm4] has!("sve2-sm4");
        dpb "dpb" [] has!("dpb");
        dpb2 "dpb2" [dpb] has!("dpb2");
        dit "dit" [] has!("dit");
        ssbs "ssbs" [] has!("ssbs");
        sb "sb" [] has!("sb");
        rand "rand" [] has!("rand");
        bti "bti" [] has!("bti");
        mte "mte" [] has!("mte");
    }
    groups {
        aarch64 "aarch64" [neon];
        aarch64_dotprod "aarch64-dotprod" [aarch64 crc lse rdm fp16 dotprod];
        aarch64_sve "aarch64-sve" [aarch64_dotprod sve];
        aarch64_sve2 "aarch64-sve2" [aarch64_sve sve2];
        // LLVM's names, which `TAILOR_CPU` may hold.
        fullfp16 "fullfp16" [fp16];
        fp16fml "fp16fml" [fhm];
    }
}
