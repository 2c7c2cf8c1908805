//! What rustc calls things that LLVM calls otherwise, and the functions of the crate `tailor-ops`.

use crate::arch::{Architecture, Isa};
use crate::fp::{Op, Rounding};
use crate::symbols;
use crate::target::suffix;

const X86: &[(&str, &str)] = &[
    ("bmi1", "bmi"),
    ("cmpxchg16b", "cx16"),
    ("lahfsahf", "sahf"),
    ("pclmulqdq", "pclmul"),
    ("rdrand", "rdrnd"),
];

const AARCH64: &[(&str, &str)] = &[
    ("dpb", "ccpp"),
    ("dpb2", "ccdp"),
    ("fcma", "complxnum"),
    ("fhm", "fp16fml"),
    ("flagm2", "altnzcv"),
    ("fp16", "fullfp16"),
    ("frintts", "fptoint"),
    ("rcpc2", "rcpc-immo"),
    ("sve2-aes", "sve-aes"),
    ("sve2-bitperm", "sve-bitperm"),
    ("sve2-sha3", "sve-sha3"),
    ("sve2-sm4", "sve-sm4"),
];

/// Each feature's name in Rust and in LLVM, where the two differ.
fn renamed(arch: &Architecture) -> impl Iterator<Item = (&'static str, &'static str)> + use<> {
    match arch.isa {
        Isa::X86_64 | Isa::X86_32 => X86,
        Isa::AArch64 => AARCH64,
        _ => &[],
    }
    .iter()
    .copied()
}

pub fn llvm_feature<'a>(arch: &Architecture, name: &'a str) -> &'a str {
    renamed(arch).find(|&(rusts, _)| rusts == name).map_or(name, |(_, llvms)| llvms)
}

pub fn rust_feature<'a>(arch: &Architecture, name: &'a str) -> &'a str {
    renamed(arch).find(|&(_, llvms)| llvms == name).map_or(name, |(rusts, _)| rusts)
}

/// What a function of `tailor-ops` stands for. Its body gives the same result, where the passes do not run.
#[derive(Debug, PartialEq, Eq)]
pub enum Ops {
    Directed(Op, Rounding),
    /// Asks for the feature or level whose name, in the letters of an identifier, is this.
    Query(String),
    /// Its additions have their order already.
    Sum,
}

impl Ops {
    pub fn of(symbol: &str) -> Option<Self> {
        (symbol.contains("tailor_ops") && symbols::is_rust(symbol)).then_some(())?;
        let path = symbols::qualified(symbol);
        match path.split("::").collect::<Vec<_>>()[..] {
            ["tailor_ops", "directed", "f32" | "f64", name] => {
                let (operation, direction) = name.rsplit_once('_')?;
                let operations = [
                    ("add", Op::Add),
                    ("sub", Op::Sub),
                    ("mul", Op::Mul),
                    ("div", Op::Div),
                    ("sqrt", Op::Sqrt),
                    ("mul_add", Op::Fma),
                ];
                let modes = [("up", Rounding::Upward), ("down", Rounding::Downward)];
                let (_, op) = operations.into_iter().find(|row| row.0 == operation)?;
                Some(Self::Directed(op, modes.into_iter().find(|row| row.0 == direction)?.1))
            }
            ["tailor_ops", "cpu", "x86" | "aarch64", name] => Some(Self::Query(name.to_owned())),
            ["tailor_ops", "sums", ..] => Some(Self::Sum),
            _ => None,
        }
    }
}

/// LLVM's name for what [`Ops::Query`] asks, if this architecture has it.
pub fn queried(arch: &Architecture, identifier: &str) -> Option<&'static str> {
    let levels = arch.levels.iter().map(|level| level.name);
    let mut names = levels.chain(arch.features.iter().map(|feature| feature.name));
    names.find(|name| [name, rust_feature(arch, name)].iter().any(|it| suffix(it) == identifier))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::ARCHITECTURES;

    #[test]
    fn each_renamed_feature_is_one_that_tailor_knows() {
        for arch in ARCHITECTURES {
            for (rusts, llvms) in renamed(arch) {
                assert!(arch.feature(llvms).is_some() && arch.feature(rusts).is_none(), "{rusts}");
                assert_eq!(rust_feature(arch, llvm_feature(arch, rusts)), rusts);
            }
        }
    }
}
