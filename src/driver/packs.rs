//! `-fextension` and OpenCL C inputs.

use super::Invocation;

pub fn rewrite(_invocation: &mut Invocation) -> anyhow::Result<()> {
    Ok(())
}
