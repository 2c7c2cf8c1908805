//! `tailor-ops`, against the same loops with ordinary arithmetic.

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::{Bench, measure};

pub fn run(bench: &Bench) -> Result<()> {
    bench.shell(
        "unset RUSTFLAGS; flags=(-q --release --manifest-path \"$B/workloads/rust/rs_ops/Cargo.toml\" --target-dir ops)
         cargo build \"${flags[@]}\"; cargo tailor build \"${flags[@]}\"",
    )?;
    let levels =
        bench.levels.iter().filter(|level| !level.ends_with("v2") && !level.ends_with("v4"));
    let mut lines: Vec<_> =
        levels.clone().map(|it| format!("TAILOR_CPU={it} ops/tailor/*/release/rs_ops")).collect();
    lines.push("ops/release/rs_ops".to_owned());
    let runs = measure::self_timed(bench, &lines)?;

    let columns =
        levels.map(|level| format!("tailor at {level}")).chain(["plain cargo".to_owned()]);
    let mut table = Table::new(["kernel".to_owned()].into_iter().chain(columns));
    for (index, sample) in runs[0].iter().enumerate().skip(1).step_by(2) {
        let agree = runs.iter().all(|run| run[index].checksum == sample.checksum);
        ensure!(agree, "{} differs between builds or levels", sample.name);
        table.row(&sample.name, runs.iter().map(|run| run[index].time / run[index - 1].time));
    }
    table.print(
        "tailor-ops over round-to-nearest arithmetic or an iterator's sum, in the same build.",
    );
    Ok(())
}
