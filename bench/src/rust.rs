//! Rust crates, against rustc's baseline and `-C target-cpu` builds, and two multiversioning tools.

use anyhow::Result;

use crate::Bench;
use crate::contest::{Contest, Entry, Tables};
use crate::peer::Peer;

const WORKLOADS: [&str; 3] = ["rs_bitset", "rs_image", "rs_ndarray"];

/// Puts the `multiversion` crate's attribute on `main`, which is all that a user of a library can mark.
const MARK_MAIN: &str = r#"cargo add -q multiversion@0.8
    sed -i 's/^fn main() {/fn main() {\n    work()\n}\n\n#[multiversion::multiversion(targets = "simd")]\nfn work() {/' src/main.rs"#;

fn entry(workload: &str, program: &str, command: &str) -> Entry {
    let build = format!(
        "unset RUSTFLAGS CARGO_TARGET_DIR; rm -rf {program}.d; cp -r \"$B/workloads/rust/{workload}\" {program}.d; cd {program}.d
         {command}
         cp \"$(find target -type f -name {workload} -printf '%T@ %p\\n' | sort -n | tail -n 1 | cut -d' ' -f2-)\" ../{program}"
    );
    Entry { build, program: program.to_owned(), command: None }
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut peers = vec![("multiversion", format!("{MARK_MAIN}\ncargo build -q --release"))];
    if bench.shell("cargo multivers --version").is_ok() {
        peers.push((
            "multivers",
            format!("cargo multivers --cpus x86-64,x86-64-v3,{}", Peer::all(bench)[0].cpu().0),
        ));
    }
    let mut tables = Tables::new(bench, &peers.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    for workload in WORKLOADS.into_iter().filter(|workload| bench.wants(workload)) {
        bench.shell(&format!(
            "cargo fetch -q --locked --manifest-path \"$B/workloads/rust/{workload}/Cargo.toml\""
        ))?;
        let for_level = |peer: &Peer| {
            let command = format!("RUSTFLAGS='{}' cargo build -q --release", peer.rust_flags());
            entry(workload, peer.name(), &command)
        };
        let contest = Contest {
            name: workload.to_owned(),
            baseline: entry(workload, "baseline", "cargo build -q --release"),
            tailor: entry(workload, "tailor", "cargo tailor build -q --release"),
            peers: Peer::all(bench).iter().map(for_level).collect(),
            others: peers.iter().map(|(name, command)| entry(workload, name, command)).collect(),
            has_same_bits: true,
        };
        tables.add(bench, &contest)?;
    }
    tables.print("Rust crates in the release profile.");
    Ok(())
}
