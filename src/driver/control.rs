//! What per-function options need from the command line.

use super::Invocation;

pub fn rewrite(_invocation: &mut Invocation) -> anyhow::Result<()> {
    Ok(())
}
