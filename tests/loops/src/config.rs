//! How a seed's program is built, and the CPUs that it runs on.

use crate::rng::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Arch {
    X86_64,
    AArch64,
    RiscV,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Dynamic,
    Static,
    /// The loops are in a shared library.
    Shared,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sanitizer {
    Address,
    Undefined,
}

pub struct Config {
    pub arch: Arch,
    pub link: Link,
    pub sanitizer: Option<Sanitizer>,
    /// The flags that make a profile, and that use it.
    pub profile: Option<(&'static str, &'static str)>,
    /// Whether the baseline may fuse a multiplication with an addition.
    pub fuses: bool,
    /// For both compilers, in every step.
    pub flags: String,
    pub link_flags: String,
    /// For tailor alone.
    pub cloning: &'static str,
}

impl Config {
    pub fn new(seed: u32) -> Self {
        let rng = Rng::new(seed, 0);
        // By turns, so that a few seeds cover them all.
        let arch = match seed % 8 {
            2 => Arch::AArch64,
            3 => Arch::RiscV,
            _ => Arch::X86_64,
        };
        let level = rng.weighted(&[(1, "-O0"), (2, "-O1"), (11, "-O2"), (5, "-O3"), (1, "-Os")]);
        let cloning = match level {
            "-O2" | "-O3" => rng.weighted(&[(3, ""), (1, "-fclone=all")]),
            _ => rng.weighted(&[(1, ""), (1, "-fclone"), (2, "-fclone=all")]),
        };
        let lto = rng.weighted(&[(3, ""), (1, "-flto"), (1, "-flto=thin")]);

        // Debian has clang's run-time libraries for the host only.
        let native = arch == Arch::X86_64;
        let sanitizer = (native && rng.percent(15))
            .then(|| rng.pick(&[Sanitizer::Address, Sanitizer::Undefined]));
        let profile = (native && rng.percent(10)).then(|| {
            rng.pick(&[
                ("-fprofile-generate", "-fprofile-use"),
                ("-fprofile-instr-generate", "-fprofile-instr-use"),
            ])
        });
        let statics = u32::from(sanitizer.is_none());
        let link = rng.weighted(&[(2, Link::Dynamic), (statics, Link::Static), (1, Link::Shared)]);
        let linker = match arch {
            Arch::RiscV => rng.pick(&["bfd", "lld", "mold"]),
            _ => rng.pick(&["bfd", "gold", "lld", "mold"]),
        };
        let position = match link {
            Link::Shared => "-fPIC",
            _ => rng.pick(&["", "", "-fPIC", "-fno-pic"]),
        };
        // Of RISC-V's linkers, only lld takes the relocations in clang's debugging information.
        let debugs = rng.percent(25) && (arch != Arch::RiscV || linker == "lld");
        let collects = rng.percent(40);
        let contracts = rng.percent(if native { 90 } else { 60 });

        let when = |wanted: bool, flag| if wanted { flag } else { "" };
        let flags = [
            arch.target(),
            level,
            lto,
            position,
            when(debugs, "-g"),
            // Unrolled and interleaved loops take most of the time to compile.
            when(rng.percent(65), "-fno-unroll-loops"),
            // So do the AVX-512 clones, which qemu cannot run.
            when(native && rng.percent(60), "-mno-avx512f"),
            when(rng.percent(60), "-fno-math-errno"),
            when(!contracts, "-ffp-contract=off"),
            when(collects, "-ffunction-sections -fdata-sections"),
            match sanitizer {
                None => "",
                Some(Sanitizer::Address) => "-fsanitize=address",
                Some(Sanitizer::Undefined) => "-fsanitize=undefined -fno-sanitize-recover=all",
            },
        ];
        let link_flags = [
            &format!("-fuse-ld={linker}"),
            when(collects, "-Wl,--gc-sections"),
            when(link == Link::Static, "-static"),
            when(link == Link::Dynamic && position == "-fno-pic", "-no-pie"),
        ];
        Self {
            arch,
            link,
            sanitizer,
            profile,
            fuses: contracts && !native,
            flags: words(&flags),
            link_flags: words(&link_flags),
            cloning,
        }
    }

    pub fn describe(&self) -> String {
        let shared = if self.link == Link::Shared { "-shared" } else { "" };
        let profile = self.profile.map_or("", |(_, using)| using);
        words(&[&self.flags, self.cloning, profile, &self.link_flags, shared])
    }

    /// What goes before a program's name to run it on each CPU. The first is the baseline.
    pub fn cpus(&self, host_levels: &[String]) -> Vec<String> {
        let emulated = |name: &str, cpus: &[(&str, &str)]| {
            let line = |(level, cpu): &(&str, &str)| {
                format!("TAILOR_CPU={level} qemu-{name} -L /usr/{name}-linux-gnu -cpu {cpu}")
            };
            cpus.iter().map(line).collect()
        };
        match self.arch {
            Arch::X86_64 => {
                let native = host_levels.iter().map(|level| format!("TAILOR_CPU={level}"));
                // qemu cannot map AddressSanitizer's shadow memory.
                let oldest = (self.sanitizer != Some(Sanitizer::Address))
                    .then(|| "qemu-x86_64 -cpu qemu64".to_owned());
                native.chain(oldest).collect()
            }
            Arch::AArch64 => emulated(
                "aarch64",
                &[
                    ("", "cortex-a53"),
                    ("aarch64-dotprod", "neoverse-n1"),
                    ("aarch64-sve", "max,sve-default-vector-length=32"),
                    ("aarch64-sve2", "max,sve-default-vector-length=16"),
                    ("aarch64-sve2", "max,sve-default-vector-length=64"),
                ],
            ),
            Arch::RiscV => emulated(
                "riscv64",
                &[
                    ("", "rv64,v=false,zba=false,zbb=false,zbs=false,zbc=false"),
                    ("riscv64-b", "rv64,v=false"),
                    ("riscv64-v", "rv64,v=true,vlen=128"),
                    ("riscv64-v-zbc", "rv64,v=true,vlen=512,rvv_ta_all_1s=on,rvv_ma_all_1s=on"),
                ],
            ),
        }
    }
}

impl Arch {
    pub fn target(self) -> &'static str {
        match self {
            Self::X86_64 => "",
            Self::AArch64 => "--target=aarch64-linux-gnu",
            Self::RiscV => "--target=riscv64-linux-gnu",
        }
    }
}

/// Joins the parts of a command line that are not empty.
pub fn words(parts: &[&str]) -> String {
    parts.iter().copied().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
