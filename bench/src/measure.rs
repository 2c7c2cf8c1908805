//! Timing. Rivals run in turn, round after round, so that a slow spell of the machine meets them
//! all, and each keeps its best time, since noise only ever adds.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use crate::Bench;

/// One line of a program that times itself: a name, nanoseconds, and a checksum.
#[derive(Clone)]
pub struct Sample {
    pub name: String,
    pub time: f64,
    pub checksum: String,
}

/// For each shell line, the best of each sample that it prints.
pub fn self_timed(bench: &Bench, lines: &[String]) -> Result<Vec<Vec<Sample>>> {
    let mut best: Vec<Vec<Sample>> = Vec::new();
    for round in 0..bench.rounds {
        for (index, line) in lines.iter().enumerate() {
            let samples = bench.shell(line)?.lines().map(parse).collect::<Result<Vec<_>>>()?;
            if round == 0 {
                best.push(samples);
                continue;
            }
            for (best, sample) in best[index].iter_mut().zip(samples) {
                ensure!(
                    best.checksum == sample.checksum,
                    "`{line}`: {} varies between runs",
                    sample.name
                );
                best.time = best.time.min(sample.time);
            }
        }
    }
    Ok(best)
}

fn parse(line: &str) -> Result<Sample> {
    let mut words = line.split_whitespace();
    let mut word =
        || words.next().with_context(|| format!("'{line}' is not a name, a time and a checksum"));
    Ok(Sample { name: word()?.to_owned(), time: word()?.parse()?, checksum: word()?.to_owned() })
}

/// For each shell line, its best time in seconds over some rounds, and its output.
pub fn whole(bench: &Bench, rounds: usize, lines: &[String]) -> Result<Vec<(f64, String)>> {
    let mut best = vec![(f64::INFINITY, String::new()); lines.len()];
    for _ in 0..rounds {
        for (line, best) in lines.iter().zip(&mut best) {
            let start = Instant::now();
            let output = bench.shell(line)?;
            *best = (best.0.min(start.elapsed().as_secs_f64()), output);
        }
    }
    Ok(best)
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    f64::exp(sum / count)
}
