//! Unannotated loop kernels, against `-march` builds and hand-marked clones.

use anyhow::{Result, ensure};

use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, measure};

/// `main.c` is always built the same way, so that only the kernels differ.
pub fn build(bench: &Bench, program: &str, compiler: &str) -> Result<()> {
    bench.shell(&format!(
        "{compiler} -O3 -fno-math-errno -c \"$B/kernels/kernels.c\" -o {program}.o
         clang-22 -O2 \"$B/kernels/main.c\" {program}.o -lm -o {program}"
    ))?;
    Ok(())
}

pub fn run(bench: &Bench) -> Result<()> {
    let peers = Peer::all(bench);
    let march = format!("clang-22 {}", peers[0].clang_flags());
    let mut builds = vec![
        ("native", "clang-22 -ffp-contract=off -march=native".to_owned()),
        ("baseline", "clang-22".to_owned()),
        ("baseline again", "clang-22".to_owned()),
        (peers[0].name(), march),
        ("tailor", "tailor-cc".to_owned()),
        ("clang clones", "clang-22 -ffp-contract=off -DHAND_MARKED".to_owned()),
    ];
    // GCC keeps `floorf` out of vectors unless it may ignore the inexact flag, as clang does.
    builds.extend(bench.gcc("gcc").map(|gcc| {
        ("GCC clones", format!("{gcc} -ffp-contract=off -fno-trapping-math -DHAND_MARKED"))
    }));
    let mut lines = Vec::new();
    for (index, (_, compiler)) in builds.iter().enumerate() {
        build(bench, &format!("kernels{index}"), compiler)?;
        lines.push(format!("./kernels{index}"));
    }
    let mut columns: Vec<_> = builds.iter().map(|(name, _)| name.to_string()).collect();
    for level in &bench.levels[1..bench.levels.len().max(2) - 1] {
        columns.push(format!("tailor at {}", level.trim_start_matches("x86-64-")));
        lines.push(format!("TAILOR_CPU={level} ./kernels4"));
    }

    let results = measure::self_timed(bench, &lines)?;
    columns[0] = "kernel".to_owned();
    columns.push("tailor over best".to_owned());
    let mut table = Table::new(columns);
    for (index, native) in results[0].iter().enumerate() {
        ensure!(
            results.iter().all(|samples| samples[index].checksum == native.checksum),
            "{} differs between builds",
            native.name
        );
        let time = |build: usize| results[build][index].time;
        let over_native = (1..results.len()).map(|build| time(build) / native.time);
        table.row(&native.name, over_native.chain([time(4) / time(1).min(time(3))]));
    }
    table.summarize();
    table.print("Loop kernels: time over that of clang 22 with `-march=native -ffp-contract=off`.");
    Ok(())
}
