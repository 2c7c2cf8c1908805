//! Per-function target and optimization options, and CPU queries.

pub mod fma;
pub mod optimization;
pub mod requirement;
pub mod target_options;

use fma::JuliaRule;

/// The flags that this part of tailor reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub julia: JuliaRule,
    /// What `tailor opt` was given as `-mcpu`.
    pub cpu: Option<String>,
    /// What `tailor opt` was given as `-mattr`, each name with its sign.
    pub features: Option<String>,
}

impl Options {
    /// Reads one argument, and says whether it was one of these flags.
    pub fn accept(&mut self, argument: &str) -> Result<bool, String> {
        match argument.split_once('=') {
            Some(("--julia-version", "1.13")) => self.julia = JuliaRule::FeatureString,
            Some(("--julia-version", "1.14")) => self.julia = JuliaRule::Tables,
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

/// A list of options from the source, sorted into what applies and what the user must be told.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// For clang's own `target` attribute.
    pub target: Vec<String>,
    /// For the passes, which read them as [`optimization::Settings`].
    pub settings: Vec<String>,
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// The items of a comma-separated list.
fn items(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|item| !item.is_empty())
}

/// Splits `no-name` into `name` and false.
fn polarity(option: &str) -> (&str, bool) {
    option.strip_prefix("no-").map_or((option, true), |name| (name, false))
}

/// Like [`crate::suggestion`], and keeps the `no-` of what was typed.
fn nearest<'a>(option: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let (name, is_on) = polarity(option);
    let hint = crate::suggestion(name, names);
    if is_on { hint } else { hint.replacen('\'', "'no-", 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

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
