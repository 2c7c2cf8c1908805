//! The floating-point flags and inputs that mean more to tailor than to clang.

use super::Invocation;

pub fn rewrite(_invocation: &mut Invocation) -> anyhow::Result<()> {
    Ok(())
}
