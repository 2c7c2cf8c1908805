//! The CPU that this command runs on.

use tailor_model::arch::{Architecture, CAP_VARIABLE};
use tailor_model::features::FeatureSet;

pub struct Host {
    pub arch: &'static Architecture,
    pub features: FeatureSet,
    /// The value of `TAILOR_CPU`, or nothing.
    pub cap: String,
}

impl Host {
    /// The host, if tailor clones on its architecture.
    pub fn detect() -> Option<Self> {
        let (arch, sources) = sources()?;
        let cap = std::env::var_os(CAP_VARIABLE).unwrap_or_default().to_string_lossy().into_owned();
        Some(Self { arch, features: arch.detect(&sources), cap })
    }

    /// The features that a program started now would see.
    pub fn visible(&self) -> FeatureSet {
        self.arch.capped(self.features, &self.cap)
    }

    pub fn level_name(&self, features: FeatureSet) -> &'static str {
        self.arch.levels[self.arch.level_of(features).unwrap_or(0)].name
    }
}

#[cfg(target_arch = "x86_64")]
fn sources() -> Option<(&'static Architecture, Vec<u64>)> {
    use std::arch::x86_64::{__cpuid_count, _xgetbv};

    use tailor_model::arch::x86::{OS_STATE_LEAF, X86_64, XCR0_MASKS};

    const OSXSAVE: u32 = 1 << 27;
    let read = |&[leaf, subleaf, register]: &[u32; 3]| {
        if leaf == OS_STATE_LEAF {
            if __cpuid_count(1, 0).ecx & OSXSAVE == 0 {
                return 0;
            }
            #[allow(unsafe_code)]
            // SAFETY: OSXSAVE says that the instruction exists and is enabled.
            let xcr0 = unsafe { _xgetbv(0) };
            return XCR0_MASKS
                .iter()
                .enumerate()
                .map(|(bit, &mask)| u64::from(xcr0 & mask == mask) << bit)
                .sum();
        }
        if leaf > __cpuid_count(leaf & 0x8000_0000, 0).eax {
            return 0;
        }
        let out = __cpuid_count(leaf, subleaf);
        [out.eax, out.ebx, out.ecx, out.edx][register as usize].into()
    };
    Some((&X86_64, X86_64.sources.iter().map(read).collect()))
}

#[cfg(any(target_arch = "aarch64", target_arch = "riscv64"))]
#[allow(unsafe_code)]
unsafe extern "C" {
    safe fn getauxval(key: u64) -> u64;
    #[cfg(target_arch = "riscv64")]
    fn syscall(number: i64, ...) -> i64;
}

#[cfg(target_arch = "aarch64")]
fn sources() -> Option<(&'static Architecture, Vec<u64>)> {
    let arch = &tailor_model::arch::aarch64::AARCH64;
    Some((arch, arch.sources.iter().map(|&[key, ..]| getauxval(key.into())).collect()))
}

#[cfg(target_arch = "riscv64")]
fn sources() -> Option<(&'static Architecture, Vec<u64>)> {
    use tailor_model::arch::riscv::{RISCV64, VECTOR_STATE_KEY};

    const AT_HWCAP: u64 = 16;
    const SYS_HWPROBE: i64 = 258;
    let read = |&[key, ..]: &[u32; 3]| {
        if key == VECTOR_STATE_KEY {
            return getauxval(AT_HWCAP) >> (b'v' - b'a') & 1;
        }
        let mut pair = [u64::from(key), 0];
        #[allow(unsafe_code)]
        // SAFETY: the kernel writes one key and its value, or nothing if it lacks the call.
        unsafe {
            syscall(SYS_HWPROBE, pair.as_mut_ptr(), 1_u64, 0_u64, 0_u64, 0_u64)
        };
        pair[1]
    };
    Some((&RISCV64, RISCV64.sources.iter().map(read).collect()))
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")))]
fn sources() -> Option<(&'static Architecture, Vec<u64>)> {
    None
}
