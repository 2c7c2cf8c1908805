use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::{io, thread};

use clap::{Parser, value_parser};
use tailor_loops::Options;

/// Compares tailor with clang on generated loops. tailor's commands are taken from PATH, and
/// clang is clang-22 unless CLANG names another.
#[derive(Parser)]
struct Arguments {
    /// The first seed [default: seeds 1 to 210]
    first: Option<u32>,
    /// The last seed [default: the first]
    last: Option<u32>,
    /// How many seeds to try at once [default: one for each CPU]
    #[arg(short, long)]
    jobs: Option<NonZero<usize>>,
    /// How many loops a program has
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=1000))]
    loops: u32,
    /// Try only this loop, and write it out with its command lines
    #[arg(long, value_name = "LOOP", value_parser = value_parser!(u32).range(1..=1000))]
    only: Option<u32>,
    /// How many of a seed's failing loops are tried alone
    #[arg(long, value_name = "COUNT", default_value_t = 3)]
    reproducers: usize,
    /// Where reproducers go
    #[arg(long, value_name = "FOLDER", default_value = "random-failures")]
    failures: PathBuf,
}

fn main() -> ExitCode {
    let Arguments { first, last, jobs, loops, only, reproducers, failures } = Arguments::parse();
    let options = Options {
        seeds: first.unwrap_or(1)..=last.or(first).unwrap_or(210),
        loops,
        only,
        jobs: jobs.or(thread::available_parallelism().ok()).map_or(1, NonZero::get),
        reproducers,
        failures,
        environment: Vec::new(),
    };
    match tailor_loops::run(&options, &mut io::stdout()) {
        Ok(totals) if totals.succeeded() => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("tailor-loops: {error:#}");
            ExitCode::FAILURE
        }
    }
}
