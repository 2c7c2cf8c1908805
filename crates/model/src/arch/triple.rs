//! The one place that reads a target triple.

use target_lexicon::{BinaryFormat, Endianness, OperatingSystem};

use super::{ARCHITECTURES, Architecture};

/// An instruction set, whatever the system and the ABI.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    X86_64,
    X86_32,
    Arm,
    Thumb,
    AArch64,
    RiscV64,
    RiscV32,
    /// A GPU, or an intermediate language for one.
    Device,
    Other,
}

impl Isa {
    pub fn is_x86(self) -> bool {
        matches!(self, Self::X86_64 | Self::X86_32)
    }

    pub fn is_riscv(self) -> bool {
        matches!(self, Self::RiscV64 | Self::RiscV32)
    }
}

/// What a target triple in LLVM's normal form says.
#[derive(Clone, Copy, Debug)]
pub struct Triple<'a> {
    pub isa: Isa,
    pub is_big_endian: bool,
    /// Pointers have 32 bits on a 64-bit CPU.
    pub has_short_pointers: bool,
    pub is_linux: bool,
    /// Windows with MinGW's libraries.
    pub is_mingw: bool,
    /// There is no operating system, and objects are ELF.
    pub is_bare: bool,
    first_part: &'a str,
}

impl<'a> Triple<'a> {
    /// Each part is read alone, so that one which nobody knows costs only what it would have told.
    pub fn parse(text: &'a str) -> Self {
        let part = |index| text.split('-').nth(index).unwrap_or_default();
        let (isa, is_big_endian) = instruction_set(part(0));
        let system = match part(2) {
            "" | "elf" => Ok(OperatingSystem::None_),
            name => name.parse(),
        };
        let is_elf = !matches!(part(3).parse(), Ok(BinaryFormat::Macho | BinaryFormat::Coff));
        Self {
            isa,
            is_big_endian,
            has_short_pointers: part(3).ends_with("x32") || part(3).ends_with("ilp32"),
            is_linux: is_elf && system == Ok(OperatingSystem::Linux),
            is_mingw: part(2) == "windows" && part(3) == "gnu" && part(4).is_empty(),
            is_bare: is_elf
                && matches!(system, Ok(OperatingSystem::None_ | OperatingSystem::Unknown)),
            first_part: part(0),
        }
    }

    /// The architecture, if tailor clones for this triple.
    pub fn architecture(&self) -> Option<&'static Architecture> {
        let is_usual = !self.is_big_endian && !self.has_short_pointers;
        let is_served = |arch: &&Architecture| {
            let is_hosted = self.is_linux || (self.is_mingw && self.isa == Isa::X86_64);
            arch.isa == self.isa && (is_hosted || (self.is_bare && arch.detects_without_system))
        };
        ARCHITECTURES.iter().copied().find(is_served).filter(|_| is_usual)
    }

    /// The one spelling of the instruction set by which packs choose a lowering.
    pub fn isa_name(&self) -> &'a str {
        match ARCHITECTURES.iter().find(|arch| arch.isa == self.isa) {
            _ if self.is_big_endian => self.first_part,
            Some(arch) => arch.name,
            None if matches!(self.isa, Isa::Arm | Isa::Thumb) => "arm",
            None => self.first_part,
        }
    }
}

/// The instruction set, and whether it is big-endian.
fn instruction_set(name: &str) -> (Isa, bool) {
    use target_lexicon::Architecture::*;

    // The spellings that only LLVM has.
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
    let respelled = match name {
        "amd64" => "x86_64",
        "i486" | "i786" | "i886" | "i986" => "i686",
        "arm64e" | "arm64ec" | "aarch64_32" => "aarch64",
        _ if starts(&["armv", "xscale"]) => "arm",
        _ if starts(&["armeb"]) => "armeb",
        _ if starts(&["thumbv"]) => return (Isa::Thumb, false),
        _ if starts(&["spir", "r600", "nvptx"]) => return (Isa::Device, false),
        _ => name,
    };
    let known = respelled.parse().unwrap_or(Unknown);
    let isa = match known {
        X86_64 | X86_64h => Isa::X86_64,
        X86_32(_) => Isa::X86_32,
        Arm(arm) if arm.is_thumb() => Isa::Thumb,
        Arm(_) => Isa::Arm,
        Aarch64(_) => Isa::AArch64,
        Riscv64(_) => Isa::RiscV64,
        Riscv32(_) => Isa::RiscV32,
        AmdGcn => Isa::Device,
        _ => Isa::Other,
    };
    (isa, known.endianness() == Ok(Endianness::Big))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_tested_systems_and_abis_have_an_architecture() {
        for (triple, expected) in [
            ("x86_64-pc-linux-gnu", Some("x86-64")),
            ("x86_64-conda-linux-musl", Some("x86-64")),
            ("x86_64-unknown-none-elf", Some("x86-64")),
            ("i486-pc-linux-gnu", Some("i386")),
            ("aarch64-unknown-linux-android21", Some("aarch64")),
            ("riscv64-unknown-linux-gnu", Some("riscv64")),
            ("aarch64-unknown-none-elf", None),
            ("aarch64_be-unknown-linux-gnu", None),
            ("aarch64-unknown-linux-gnu_ilp32", None),
            ("riscv64-unknown-unknown-elf", None),
            ("riscv32-unknown-linux-gnu", None),
            ("x86_64-apple-macosx14.0.0", None),
            ("x86_64-unknown-none-macho", None),
            ("x86_64-w64-windows-gnu", Some("x86-64")),
            ("i686-w64-windows-gnu", None),
            ("x86_64-pc-windows-msvc19.33.0", None),
            ("x86_64-scei-ps4", None),
            ("x86_64-pc-linux-muslx32", None),
            ("", None),
        ] {
            let found = Triple::parse(triple).architecture().map(|arch| arch.name);
            assert_eq!(found, expected, "{triple}");
        }
    }

    #[test]
    fn an_instruction_set_has_one_name() {
        for (spelled, name) in [
            ("amd64", "x86-64"),
            ("i586-pc-linux-gnu", "i386"),
            ("arm64-apple-macosx", "aarch64"),
            ("aarch64_be", "aarch64_be"),
            ("armv7l", "arm"),
            ("thumbv7em", "arm"),
            ("s390x", "s390x"),
        ] {
            assert_eq!(Triple::parse(spelled).isa_name(), name);
        }
    }
}
