//! `+noFEATURE` on AArch64. Clang passes it on only where the feature would have been on, but a
//! clone must not use the feature either.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use tailor_model::arch::aarch64::AARCH64;

use super::{Invocation, response};

/// `clang` is asked what the flags come to, because a later `+FEATURE` may imply a refused one.
pub fn rewrite(invocation: &mut Invocation, clang: impl FnOnce() -> Result<Command>) -> Result<()> {
    let last = |option| invocation.flags().filter_map(|flag| flag.strip_prefix(option)).last();
    let refused: Vec<_> =
        ["-march=", "-mcpu="].into_iter().filter_map(last).flat_map(refused_by).collect();
    if refused.is_empty() {
        return Ok(());
    }
    let mut clang = clang()?;
    clang.arg("-###").args(response::fit(invocation.words())?).stdin(Stdio::null());
    let jobs = clang.output().context("cannot run clang")?.stderr;
    let jobs = String::from_utf8_lossy(&jobs);
    if !["aarch64", "arm64"].iter().any(|isa| jobs.contains(&format!(r#""-triple" "{isa}"#))) {
        return Ok(());
    }
    for feature in refused {
        if !jobs.contains(&format!(r#""-target-feature" "+{feature}""#)) {
            invocation.add_to_front_end(["-target-feature".into(), format!("-{feature}").into()]);
        }
    }
    Ok(())
}

/// LLVM's names for the features that a value such as `armv8-a+nosve` turns off, if a clone could have them.
fn refused_by(value: &str) -> Vec<String> {
    let names = value.split('+').skip(1).filter_map(|modifier| modifier.strip_prefix("no"));
    let spell = |name: &str| match name.strip_prefix("sve2-") {
        // These need SVE2, but SVE2 does not need them.
        Some(part) => vec![format!("sve-{part}")],
        None => (AARCH64.respell)(name).unwrap_or_else(|| vec![name.to_owned()]),
    };
    names.flat_map(spell).filter(|name| AARCH64.feature(name).is_some()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modifiers_get_llvms_names() {
        assert_eq!(
            refused_by("armv8-a+crc+nofp16+nosve2-aes+nocrypto+noprofile"),
            ["fullfp16", "sve-aes", "aes", "sha2"]
        );
    }
}
