//! One binary, run at each level of this CPU.

use anyhow::{Result, ensure};

use crate::{Bench, kernels, measure};

pub fn run(bench: &Bench) -> Result<()> {
    println!("Building bench/kernels/kernels.c, which is plain C, once with tailor-cc.\n");
    kernels::build(bench, "demo", "tailor-cc")?;
    let lines: Vec<_> =
        bench.levels.iter().map(|level| format!("TAILOR_CPU={level} ./demo")).collect();
    let results = measure::self_timed(bench, &lines)?;

    println!("{:<24}{:>10}{:>10}  checksum", "", "time", "speed-up");
    let mean = |samples: &[measure::Sample]| {
        measure::geometric_mean(samples.iter().map(|sample| sample.time))
    };
    let checksum = |samples: &[measure::Sample]| {
        samples.iter().try_fold(0, |all: u64, sample| {
            u64::from_str_radix(&sample.checksum, 16).map(|sum| all.rotate_left(7) ^ sum)
        })
    };
    for (level, samples) in bench.levels.iter().zip(&results) {
        let (time, sum) = (mean(samples), checksum(samples)?);
        println!(
            "TAILOR_CPU={level:<13}{time:>7.0} ns{:>9.1}x  {sum:016x}",
            mean(&results[0]) / time
        );
        ensure!(sum == checksum(&results[0])?, "{level} computes other results than the baseline");
    }
    println!("\nEach time is the geometric mean over {} kernels.", results[0].len());
    Ok(())
}
