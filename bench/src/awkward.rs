//! Loops of awkward shapes and loops over `sqrt`. All builds of a kernel are timed in one process.

use anyhow::{Result, ensure};

use crate::contest::{Entry, build};
use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, measure};

/// Where a tiny loop happens to lie can change its time by a third, so every timed build aligns them all.
const ALIGNED: &str = "-falign-loops=64";

fn library(compiler: &str, name: &str) -> Entry {
    let build = format!(
        "{compiler} -O2 -fPIC -shared -fno-semantic-interposition \"$B/awkward/kernels.c\" -lm -o {name}.so"
    );
    Entry { build, program: format!("{name}.so"), command: None }
}

pub fn run(bench: &Bench) -> Result<()> {
    bench.shell("clang-22 -O2 -fno-strict-aliasing \"$B/awkward/main.c\" -o awkward")?;
    let baseline = build(bench, &library("clang-22", "baseline"))?;
    let tailor = build(bench, &library("tailor-cc", "tailor"))?;
    let peers = Peer::all(bench);
    let plain = [("clang-22", "baseline"), ("clang-22", "again"), ("tailor-cc", "tailor")];
    let marches =
        peers.iter().map(|peer| (format!("clang-22 {}", peer.clang_flags()), peer.name()));
    for (compiler, name) in marches.chain(plain.map(|(compiler, name)| (compiler.to_owned(), name)))
    {
        bench.shell(&library(&format!("{compiler} {ALIGNED}"), name).build)?;
    }
    for (set, caption) in [("shapes", "Awkward loops"), ("roots", "Loops over `sqrt`")] {
        times(bench, &peers, set)?.print(&format!("{caption} at `-O2`, over the baseline build."));
    }
    let mut costs = Table::new(["tailor's cost", "text", "build time", "peak memory"]);
    costs.row("all of them", tailor.iter().zip(baseline).map(|(ours, theirs)| ours / theirs));
    costs.print("");
    Ok(())
}

fn times(bench: &Bench, peers: &[Peer], set: &str) -> Result<Table> {
    let line = |level: &str, third: &str| {
        format!("TAILOR_CPU={level} ./awkward {set} ./baseline.so ./{third}.so ./tailor.so")
    };
    let mut lines = vec![line("x86-64", "again")];
    let mut columns = ["kernel", "baseline again", "tailor at x86-64"].map(str::to_owned).to_vec();
    for peer in peers {
        lines.push(line(peer.name(), peer.name()));
        columns.extend(peer.columns());
    }
    let results = measure::self_timed(bench, &lines)?;
    let mut table = Table::new(columns);
    for (index, first) in results[0].iter().enumerate().step_by(3) {
        let mut row = Vec::new();
        for (run, samples) in results.iter().enumerate() {
            let builds = &samples[index..index + 3];
            let agree = builds.iter().all(|sample| sample.checksum == first.checksum);
            ensure!(agree, "{} differs between builds", first.name);
            let [other, tailor] = [1, 2].map(|build| builds[build].time / builds[0].time);
            row.extend(&Peer::ratios(other, tailor)[..if run == 0 { 2 } else { 3 }]);
        }
        table.row(&first.name, row);
    }
    table.summarize();
    Ok(table)
}
