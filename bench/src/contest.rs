//! One workload built by tailor and by its peers: the times, and what tailor's build costs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, ObjectSymbol, SectionKind, SymbolKind};

use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, chart, measure};

pub struct Entry {
    /// Shell lines that make the program.
    pub build: String,
    pub program: String,
    /// What runs it, unless it runs by itself.
    pub command: Option<String>,
}

pub struct Contest {
    pub name: String,
    pub baseline: Entry,
    pub tailor: Entry,
    /// One for each of `Peer::all`.
    pub peers: Vec<Entry>,
    pub others: Vec<Entry>,
    /// Whether tailor promises the baseline's checksum at every level, and not only at the lowest.
    pub has_same_bits: bool,
}

pub struct Tables {
    times: Table,
    costs: Table,
    /// Each workload's speed-up over the baseline: with `-march`, and with tailor.
    speedups: Vec<(String, [f64; 2])>,
}

impl Tables {
    pub fn new(bench: &Bench, others: &[&str]) -> Self {
        let first = ["time", "baseline again", "tailor at x86-64"].map(str::to_owned);
        let peers = Peer::all(bench).into_iter().flat_map(|peer| peer.columns());
        let others = others.iter().map(|&name| name.to_owned());
        Self {
            times: Table::new(first.into_iter().chain(others).chain(peers)),
            costs: Table::new(["tailor's cost", "text", "build time", "peak memory"]),
            speedups: Vec::new(),
        }
    }

    pub fn add(&mut self, bench: &Bench, contest: &Contest) -> Result<()> {
        let [baseline, ours] = [build(bench, &contest.baseline)?, build(bench, &contest.tailor)?];
        self.costs
            .row(&contest.name, ours.iter().zip(baseline).map(|(ours, baseline)| ours / baseline));
        let rivals: Vec<_> = contest.others.iter().chain(&contest.peers).collect();
        measure::at_once(&rivals, |entry| bench.shell(&entry.build))?;

        let run = |entry: &Entry| entry.command.clone().unwrap_or(format!("./{}", entry.program));
        let capped = |level: &str| format!("TAILOR_CPU={level} {}", run(&contest.tailor));
        let mut lines = vec![run(&contest.baseline), run(&contest.baseline), capped("x86-64")];
        lines.extend(contest.others.iter().map(run));
        let first_pair = lines.len() - 1;
        for (peer, entry) in Peer::all(bench).iter().zip(&contest.peers) {
            lines.extend([run(entry), capped(peer.name())]);
        }
        let runs = measure::side_by_side(bench, &lines)?;
        let ratios: Vec<_> = runs[1..].iter().map(|(time, _)| time / runs[0].0).collect();
        let (single, pairs) = ratios.split_at(first_pair);
        let paired = pairs.chunks(2).flat_map(|pair| Peer::ratios(pair[0], pair[1]));
        self.times.row(&contest.name, single.iter().copied().chain(paired));
        self.speedups.push((contest.name.clone(), [pairs[0].recip(), pairs[1].recip()]));

        let levels = &bench.levels[..if contest.has_same_bits { bench.levels.len() } else { 1 }];
        let emulated = format!("qemu-x86_64 -cpu qemu64 {}", run(&contest.tailor));
        for line in levels.iter().map(|level| capped(level)).chain([emulated]) {
            let found = bench.shell(&line)?;
            ensure!(
                found == runs[0].1,
                "{} prints {found:?} as `{line}`, and the baseline {:?}",
                contest.name,
                runs[0].1
            );
        }
        Ok(())
    }

    pub fn print(&mut self, caption: &str) {
        self.times.summarize();
        self.times.print(&format!("{caption} All figures are over the baseline build's."));
        self.costs.summarize();
        self.costs.print("");
    }

    pub fn chart(&self, bench: &Bench) -> Result<()> {
        let Some(path) = &bench.chart else { return Ok(()) };
        let drawing = chart::bars(
            [&format!("clang for {}", Peer::all(bench)[0].name()), "tailor"],
            &self.speedups,
        );
        std::fs::write(path, drawing).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// The bytes of code, the CPU seconds and the peak memory of a build.
pub fn build(bench: &Bench, entry: &Entry) -> Result<[f64; 3]> {
    std::fs::write(bench.path("build.sh"), &entry.build)?;
    let usage = bench.shell("env time -o usage -f '%U %S %M' bash -e build.sh >&2; cat usage")?;
    let numbers = usage.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>()?;
    ensure!(numbers.len() == 3, "GNU time printed {usage:?}");
    Ok([text_bytes(&bench.path(&entry.program))?, numbers[0] + numbers[1], numbers[2]])
}

/// Without the code that detects the CPU, which is the same in every program.
fn text_bytes(program: &Path) -> Result<f64> {
    let data = std::fs::read(program)?;
    let file = object::File::parse(&*data)?;
    let code = file.sections().filter(|section| section.kind() == SectionKind::Text);
    let detection = file.symbols().filter(|symbol| {
        symbol.kind() == SymbolKind::Text
            && symbol.name().is_ok_and(|name| name.starts_with("__tailor_detect"))
    });
    let sizes = [code.map(|it| it.size()).sum::<u64>(), detection.map(|it| it.size()).sum()];
    Ok((sizes[0] - sizes[1]) as f64)
}
