//! Not measured yet.

pub fn run(_bench: &crate::Bench) -> anyhow::Result<()> {
    Ok(())
}
