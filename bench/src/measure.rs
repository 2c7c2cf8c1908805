//! Timing. Rivals run in turn, round after round, so that a slow spell of the machine meets them
//! all, and each keeps its best time, since noise only ever adds. Programs that run for longer
//! than such spells take their turns by sharing a core.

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

/// For each program, its CPU seconds over all rounds, and its output.
///
/// In a round they all run at once on one core, where the scheduler alternates them every few milliseconds.
pub fn side_by_side(bench: &Bench, programs: &[String]) -> Result<Vec<(f64, String)>> {
    let core = bench.shell("taskset -cp $$ | grep -o '[0-9]*$'")?;
    let timed = |program: &String| {
        let line = format!("taskset -c {} env {program}", core.trim());
        let text = bench.shell(&format!("TIMEFORMAT=$'\\n%3U %3S'; {{ time {line}; }} 2>&1"))?;
        let (output, times) = text.trim_end().rsplit_once('\n').context("bash gave no times")?;
        let seconds = times.split(' ').map(str::parse::<f64>).sum::<Result<f64, _>>()?;
        Ok((seconds, output.to_owned()))
    };
    let mut totals = vec![(0.0, String::new()); programs.len()];
    for _ in 0..bench.rounds {
        for (total, (seconds, output)) in totals.iter_mut().zip(at_once(programs, timed)?) {
            *total = (total.0 + seconds, output);
        }
    }
    Ok(totals)
}

pub fn at_once<T: Sync, R: Send>(
    items: &[T],
    job: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    std::thread::scope(|scope| {
        let threads: Vec<_> = items.iter().map(|item| scope.spawn(|| job(item))).collect();
        threads.into_iter().map(|thread| thread.join().expect("a job does not panic")).collect()
    })
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) =
        values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value.ln(), count + 1.0));
    f64::exp(sum / count)
}
