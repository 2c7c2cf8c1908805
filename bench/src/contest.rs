//! One workload built by tailor and by its peers: the times, and what tailor's build costs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, SectionKind};

use crate::table::Table;
use crate::{Bench, chart, measure};

pub struct Entry {
    /// Shell lines that make the program.
    pub build: String,
    pub program: String,
}

pub struct Contest {
    pub name: String,
    pub baseline: Entry,
    pub tailor: Entry,
    /// Built for this CPU's level.
    pub march: Entry,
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
        let columns = ["time", "baseline again", bench.march(), "tailor", "tailor at x86-64"];
        Self {
            times: Table::new(
                columns.into_iter().chain(others.iter().copied()).chain(["tailor over -march"]),
            ),
            costs: Table::new(["tailor's cost", "text", "build time", "peak memory"]),
            speedups: Vec::new(),
        }
    }

    pub fn add(&mut self, bench: &Bench, contest: &Contest) -> Result<()> {
        let [baseline, ours] = [build(bench, &contest.baseline)?, build(bench, &contest.tailor)?];
        self.costs
            .row(&contest.name, ours.iter().zip(baseline).map(|(ours, baseline)| ours / baseline));
        for entry in contest.others.iter().chain([&contest.march]) {
            bench.shell(&entry.build)?;
        }

        let run = |entry: &Entry| format!("./{}", entry.program);
        let mut lines: Vec<_> =
            [&contest.baseline, &contest.baseline, &contest.march, &contest.tailor].map(run).into();
        lines.push(format!("TAILOR_CPU=x86-64 {}", lines[3]));
        lines.extend(contest.others.iter().map(run));
        let runs = measure::whole(bench, bench.rounds, &lines)?;
        let over_march = runs[3].0 / runs[2].0;
        self.times.row(
            &contest.name,
            runs[1..].iter().map(|(time, _)| time / runs[0].0).chain([over_march]),
        );
        self.speedups.push((contest.name.clone(), [2, 3].map(|column| runs[0].0 / runs[column].0)));

        let levels = &bench.levels[..if contest.has_same_bits { bench.levels.len() } else { 1 }];
        let capped = levels.iter().map(|level| format!("TAILOR_CPU={level}"));
        for runner in capped.chain(["qemu-x86_64 -cpu qemu64".to_owned()]) {
            let found = bench.shell(&format!("{runner} {}", lines[3]))?;
            ensure!(
                found == runs[0].1,
                "{} prints {found:?} under {runner}, and the baseline {:?}",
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
        let drawing =
            chart::bars([&format!("clang -march={}", bench.march()), "tailor"], &self.speedups);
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

fn text_bytes(program: &Path) -> Result<f64> {
    let data = std::fs::read(program)?;
    let file = object::File::parse(&*data)?;
    Ok(file
        .sections()
        .filter(|section| section.kind() == SectionKind::Text)
        .map(|section| section.size() as f64)
        .sum())
}
