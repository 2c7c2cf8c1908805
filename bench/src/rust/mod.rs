//! `cargo tailor`, and the crate `tailor-ops`.

pub mod builds;
pub mod ops;
pub mod workloads;

use anyhow::Result;

use crate::Bench;

/// Shell lines that enter a new copy of a workload.
fn enter_copy(workload: &str, folder: &str) -> String {
    format!(
        "unset RUSTFLAGS CARGO_TARGET_DIR; rm -rf {folder}; cp -r \"$B/workloads/rust/{workload}\" {folder}; cd {folder}"
    )
}

fn fetch(bench: &Bench, workload: &str) -> Result<()> {
    let manifest = format!("\"$B/workloads/rust/{workload}/Cargo.toml\"");
    bench.shell(&format!("cargo fetch -q --locked --manifest-path {manifest}")).map(drop)
}
