//! What a dispatched call costs, and what the driver adds to a compile.

use anyhow::Result;

use crate::table::Table;
use crate::{Bench, measure};

/// A compile takes milliseconds, so it can be repeated far more often than a workload.
const COMPILES_PER_ROUND: usize = 20;

pub fn run(bench: &Bench) -> Result<()> {
    let mut builds = vec![
        ("plain call", "clang-22".to_owned()),
        ("plain call again", "clang-22".to_owned()),
        ("ifunc (clang)", "clang-22 -DHAND_MARKED".to_owned()),
        ("tailor", "tailor-cc -DHAND_MARKED".to_owned()),
    ];
    builds.extend(bench.gcc("gcc").map(|gcc| ("ifunc (GCC)", format!("{gcc} -DHAND_MARKED"))));
    let mut lines = Vec::new();
    for (index, (_, compiler)) in builds.iter().enumerate() {
        bench.shell(&format!(
            "{compiler} -O2 -c \"$B/calls/callee.c\" -o callee.o
             clang-22 -O2 \"$B/calls/main.c\" callee.o -o calls{index}"
        ))?;
        lines.push(format!("./calls{index}"));
    }
    builds.push(("tailor at x86-64", String::new()));
    lines.push("TAILOR_CPU=x86-64 ./calls3".to_owned());
    let results = measure::self_timed(bench, &lines)?;
    let mut table = Table::new(["call", "ns", "over ifunc"]);
    for ((name, _), samples) in builds.iter().zip(&results) {
        table.row(name, [samples[0].time, samples[0].time / results[2][0].time]);
    }
    table.print("A call of a one-instruction function in another file.");

    bench.shell("echo 'int next(int x) { return x + 1; }' > one.c")?;
    let compilers =
        [("clang 22", "clang-22"), ("clang 22 again", "clang-22"), ("tailor", "tailor-cc")];
    let lines = compilers.map(|(_, compiler)| format!("exec {compiler} -O2 -c one.c"));
    let times = measure::whole(bench, bench.rounds * COMPILES_PER_ROUND, &lines)?;
    let shell = measure::whole(bench, COMPILES_PER_ROUND, &[String::new()])?[0].0;
    let mut table = Table::new(["compiler", "ms", "over clang"]);
    for ((name, _), (time, _)) in compilers.iter().zip(&times) {
        table.row(name, [(time - shell) * 1e3, (time - shell) / (times[0].0 - shell)]);
    }
    table.print("Compiling a one-line file with `-O2 -c`.");
    Ok(())
}
