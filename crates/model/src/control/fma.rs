//! Which targets have a fused multiply-add, by Julia's two rules. C's query uses the newer one.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum JuliaRule {
    /// Up to Julia 1.13: look for exact tokens in a feature string.
    FeatureString,
    /// From Julia 1.14: ask LLVM's tables.
    #[default]
    Tables,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    X86,
    Arm,
    AArch64,
    RiscV,
    Other,
}

const BOTH: &[&str] = &["f32", "f64"];

impl Family {
    pub fn of_triple(triple: &str) -> Self {
        match triple.split('-').next().unwrap_or_default() {
            "x86_64" | "x86_64h" | "amd64" | "i386" | "i486" | "i586" | "i686" | "i786"
            | "i886" | "i986" => Self::X86,
            "xscale" | "xscaleeb" => Self::Arm,
            arch if arch.starts_with("aarch64") || arch.starts_with("arm64") => Self::AArch64,
            arch if arch.starts_with("arm") => Self::Arm,
            arch if arch.starts_with("riscv") => Self::RiscV,
            _ => Self::Other,
        }
    }

    /// Each feature that fuses, with the types that it does so for.
    fn providers(self) -> &'static [(&'static str, &'static [&'static str])] {
        match self {
            Self::X86 => &[("fma", BOTH), ("fma4", BOTH)],
            Self::Arm => &[("vfp4", BOTH), ("vfp4sp", &["f32"])],
            Self::RiscV => &[("f", &["f32"]), ("d", &["f64"])],
            Self::AArch64 | Self::Other => &[],
        }
    }

    /// The older rule: the first `+feature` in the string that fuses anything decides.
    pub fn fuses_by_string(self, ty: &str, features: &str) -> bool {
        let provided = |name| self.providers().iter().find(|(known, _)| *known == name);
        let mut added = features.split(',').filter_map(|token| token.strip_prefix('+'));
        match self {
            Self::AArch64 => BOTH.contains(&ty),
            Self::RiscV => false,
            _ => added.find_map(provided).is_some_and(|(_, types)| types.contains(&ty)),
        }
    }

    /// The newer rule, given which features the target enables.
    pub fn fuses(self, ty: &str, has: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::AArch64 => BOTH.contains(&ty),
            _ => self.providers().iter().any(|(name, types)| types.contains(&ty) && has(name)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_older_rule_reads_exact_tokens_in_order() {
        for (triple, features, expected) in [
            ("x86_64-linux-gnu", "+fma,-fma", [false, true, true]),
            ("i686-linux-gnu", "+sse2,+fma4", [false, true, true]),
            ("x86_64-linux-gnu", "+avx512f,fma,+fmax", [false; 3]),
            ("armv7-linux-gnueabihf", "+vfp4sp,+vfp4", [false, true, false]),
            ("armv7-linux-gnueabihf", "+vfp4,+vfp4sp", [false, true, true]),
            ("thumbv7-linux-gnueabihf", "+vfp4", [false; 3]),
            ("arm64-apple-macosx", "", [false, true, true]),
            ("riscv64-linux-gnu", "+f,+d", [false; 3]),
            ("nvptx64-nvidia-cuda", "+fma", [false; 3]),
        ] {
            let fuses = |ty| Family::of_triple(triple).fuses_by_string(ty, features);
            assert_eq!(["f16", "f32", "f64"].map(fuses), expected, "{triple} {features}");
        }
    }
}
