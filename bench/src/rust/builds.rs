//! The time to build a workspace with many test programs, against plain cargo's.

use std::time::Instant;

use anyhow::Result;

use super::{enter_copy, fetch};
use crate::Bench;
use crate::table::Table;

const WORKLOAD: &str = "rs_workspace";

const ADD_TESTS: &str = r##"mkdir records/tests
    for n in {1..20}; do
        echo "#[test] fn adds() { assert_eq!(records::total(\"[$n, 1]\"), $n + 1) }" >records/tests/case$n.rs
    done"##;

/// Each changes one line of the workspace's lowest crate, or removes all that was built.
const STEPS: [(&str, &str); 2] = [
    ("full build", "rm -rf target"),
    (
        "rebuild",
        r#"sed -i "s/Regex::new(r\"[^\"]*\"/Regex::new(r\"[0-9]+|x$RANDOM\"/" text/src/lib.rs"#,
    ),
];

const PROFILES: [(&str, &str); 2] = [("release", "--release"), ("test", "")];

/// A build takes long enough to even out the noise.
const MAX_ROUNDS: usize = 2;

pub fn run(bench: &Bench) -> Result<()> {
    fetch(bench, WORKLOAD)?;
    bench.shell(&format!("{}\n{ADD_TESTS}", enter_copy(WORKLOAD, "workspace")))?;
    let mut table = Table::new(["profile"].into_iter().chain(STEPS.map(|(name, _)| name)));
    for (profile, flags) in PROFILES.into_iter().filter(|(profile, _)| bench.wants(profile)) {
        let mut best = [[f64::INFINITY; 2]; STEPS.len()];
        for _ in 0..bench.rounds.min(MAX_ROUNDS) {
            for (index, cargo) in ["cargo", "cargo tailor"].into_iter().enumerate() {
                for ((_, change), best) in STEPS.iter().zip(&mut best) {
                    bench.shell(&format!("cd workspace; {change}"))?;
                    let start = Instant::now();
                    bench.shell(&format!("cd workspace; unset RUSTFLAGS CARGO_TARGET_DIR; {cargo} test -q --no-run {flags}"))?;
                    best[index] = best[index].min(start.elapsed().as_secs_f64());
                }
            }
        }
        table.row(profile, best.map(|[plain, ours]| ours / plain));
    }
    table.print("Building the 20 test programs of a workspace: the time over plain cargo's.");
    Ok(())
}
