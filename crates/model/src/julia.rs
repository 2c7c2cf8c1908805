//! How Julia's CPU queries are answered. C's `__builtin_have_fma` follows the newer rule.

use crate::arch::Isa;
use crate::fp::Format;
use crate::items;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Rule {
    /// Up to Julia 1.13: look for exact tokens in a feature string.
    FeatureString,
    /// From Julia 1.14: ask LLVM's tables.
    #[default]
    Tables,
}

/// The flags that decide the answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub rule: Rule,
    /// What `tailor opt` was given as `-mcpu`.
    pub cpu: Option<String>,
    /// What `tailor opt` was given as `-mattr`, each name with its sign.
    pub features: Option<String>,
}

impl Options {
    /// Reads one argument, and says whether it was one of these flags.
    pub fn accept(&mut self, argument: &str) -> Result<bool, String> {
        match argument.split_once('=') {
            Some(("--julia-version", "1.13")) => self.rule = Rule::FeatureString,
            Some(("--julia-version", "1.14")) => self.rule = Rule::Tables,
            Some(("--julia-version", other)) => {
                return Err(format!(
                    "invalid value '{other}' in '{argument}': expected 1.13 or 1.14"
                ));
            }
            Some(("--tailor-cpu", cpu)) => self.cpu = Some(cpu.to_owned()),
            Some(("--tailor-features", list)) => {
                let earlier = self.features.take().unwrap_or_default();
                let signed = |name: &str| {
                    if name.starts_with(['+', '-']) { name.to_owned() } else { format!("+{name}") }
                };
                let all: Vec<_> = items(&earlier).chain(items(list)).map(signed).collect();
                self.features = Some(all.join(","));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// The formats that a query can get a yes for.
fn format(ty: &str) -> Option<Format> {
    [("f32", Format::Float), ("f64", Format::Double)]
        .iter()
        .find(|row| row.0 == ty)
        .map(|row| row.1)
}

/// The older rule: the first `+feature` in the string that fuses anything decides.
pub fn fuses_by_string(isa: Isa, ty: &str, features: &str) -> bool {
    let is_fusing = |name: &&str| isa.fusing_features().iter().any(|row| row.0 == Some(name));
    let first = features.split(',').filter_map(|token| token.strip_prefix('+')).find(is_fusing);
    !isa.is_riscv() && fuses(isa, ty, |name| first == Some(name))
}

/// The newer rule, given which features the target enables.
pub fn fuses(isa: Isa, ty: &str, has: impl Fn(&str) -> bool) -> bool {
    format(ty).is_some_and(|format| isa.fuses(format, has))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arch::Triple;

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
            let fuses = |ty| fuses_by_string(Triple::parse(triple).isa, ty, features);
            assert_eq!(["f16", "f32", "f64"].map(fuses), expected, "{triple} {features}");
        }
    }

    #[test]
    fn features_add_up_and_get_their_sign() {
        let mut options = Options::default();
        for flag in ["--tailor-features=avx2,-fma", "--tailor-features=+aes"] {
            assert_eq!(options.accept(flag), Ok(true));
        }
        assert_eq!(options.features.as_deref(), Some("+avx2,-fma,+aes"));
    }

    #[test]
    fn an_unknown_julia_version_is_refused() {
        let refusal = Options::default().accept("--julia-version=2").unwrap_err();
        assert!(refusal.ends_with("expected 1.13 or 1.14"));
    }
}
