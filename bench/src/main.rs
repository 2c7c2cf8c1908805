//! Measures tailor against its peers, and prints the results as Markdown.
//!
//! `tailor-cc`, `tailor-c++` and `tailor` are taken from the path.

mod awkward;
mod bench;
mod chart;
mod contest;
mod demo;
mod fp;
mod kernels;
mod measure;
mod numeric;
mod overhead;
mod packs;
mod peer;
mod projects;
mod rust;
mod scaling;
mod systems;
mod table;
mod workloads;

use anyhow::{Result, bail};
use bench::Bench;
use clap::Parser;

type Section = fn(&Bench) -> Result<()>;

const SECTIONS: &[(&str, Section)] = &[
    ("kernels", kernels::run),
    ("awkward", awkward::run),
    ("overhead", overhead::run),
    ("workloads", workloads::plain),
    ("further", workloads::further),
    ("reparse", workloads::reparsed),
    ("projects", projects::run),
    ("profiles", workloads::profiled),
    ("rust", rust::workloads::plain),
    ("rust-reparse", rust::workloads::reparsed),
    ("rust-ops", rust::ops::run),
    ("rust-builds", rust::builds::run),
    ("fortran", systems::fortran),
    ("windows", systems::windows),
    ("scaling", scaling::run),
    ("fp", fp::run),
    ("numeric", numeric::run),
    ("packs", packs::run),
];

#[derive(Parser)]
struct Arguments {
    /// The sections to run, or `demo`; all of them by default
    sections: Vec<String>,
    /// Run only the workloads whose name holds one of these
    #[arg(long, value_delimiter = ',')]
    only: Vec<String>,
    /// How often each program runs
    #[arg(long, default_value_t = 9)]
    rounds: usize,
    /// The folder that holds GCC 16's gcc and g++; without it, their columns are left out
    #[arg(long)]
    gcc: Option<std::path::PathBuf>,
    /// Where to draw the workloads' chart, as SVG
    #[arg(long)]
    chart: Option<std::path::PathBuf>,
}

fn main() -> Result<()> {
    let Arguments { sections, only, rounds, gcc, chart } = Arguments::parse();
    let bench = Bench::new(rounds, only, gcc, chart)?;
    if sections == ["demo"] {
        return demo::run(&bench);
    }
    if let Some(unknown) =
        sections.iter().find(|name| SECTIONS.iter().all(|(known, _)| known != name))
    {
        bail!("no section is named '{unknown}'");
    }
    let is_wanted =
        |name: &str| sections.is_empty() || sections.iter().any(|wanted| wanted == name);
    SECTIONS.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, run)| run(&bench))
}
