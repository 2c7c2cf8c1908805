//! Rust crates, against rustc's baseline and `-C target-cpu` builds, and two multiversioning tools.

use anyhow::Result;

use super::{enter_copy, fetch};
use crate::contest::{Contest, Entry, Tables};
use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, measure};

const PLAIN: [&str; 3] = ["rs_bitset", "rs_image", "rs_ndarray"];

/// These choose their code by `cfg(target_feature)`.
const REPARSED: [&str; 4] = ["rs_cfg_paths", "rs_glam", "rs_half", "rs_bitset"];

/// Puts the `multiversion` crate's attribute on `main`, which is all that a user of a library can mark.
const MARK_MAIN: &str = r#"cargo add -q multiversion@0.8
    sed -i 's/^fn main() {/fn main() {\n    work()\n}\n\n#[multiversion::multiversion(targets = "simd")]\nfn work() {/' src/main.rs"#;

/// Has a program end at once if it is given an argument.
const END_EARLY: &str =
    r"sed -i 's/^fn main() {/& if std::env::args().len() > 1 { return }/' src/main.rs";

const STARTS: usize = 200;

fn entry(workload: &str, program: &str, command: &str) -> Entry {
    let build = format!(
        "{}
         {command}
         cp \"$(find target -type f -name {workload} -printf '%T@ %p\\n' | sort -n | tail -n 1 | cut -d' ' -f2-)\" ../{program}",
        enter_copy(workload, &format!("{program}.d"))
    );
    Entry { build, program: program.to_owned(), command: None }
}

/// The command of cargo-multivers for tailor's levels, as far as rustc has CPUs for them.
fn multivers(bench: &Bench) -> Option<String> {
    let command = "cargo multivers --cpus x86-64,x86-64-v3,x86-64-v4";
    bench.shell("cargo multivers --version").is_ok().then(|| command.to_owned())
}

fn contests(
    bench: &Bench,
    workloads: &[&str],
    flags: &str,
    others: &[(&str, String)],
) -> Result<Tables> {
    let mut tables = Tables::new(bench, &others.iter().map(|(name, _)| *name).collect::<Vec<_>>());
    for workload in workloads.iter().filter(|workload| bench.wants(workload)) {
        fetch(bench, workload)?;
        let for_level = |peer: &Peer| {
            let command = format!("RUSTFLAGS='{}' cargo build -q --release", peer.rust_flags());
            entry(workload, peer.name(), &command)
        };
        let contest = Contest {
            name: (*workload).to_owned(),
            baseline: entry(workload, "baseline", "cargo build -q --release"),
            tailor: entry(workload, "tailor", &format!("cargo tailor build -q --release {flags}")),
            peers: Peer::all(bench).iter().map(for_level).collect(),
            others: others.iter().map(|(name, command)| entry(workload, name, command)).collect(),
            has_same_bits: flags.is_empty(),
        };
        tables.add(bench, &contest)?;
    }
    Ok(tables)
}

pub fn plain(bench: &Bench) -> Result<()> {
    let others = [("multiversion", format!("{MARK_MAIN}\ncargo build -q --release"))];
    contests(bench, &PLAIN, "", &others)?.print("Rust crates in the release profile.");
    Ok(())
}

pub fn reparsed(bench: &Bench) -> Result<()> {
    let others = [("unflagged", "cargo tailor build -q --release".to_owned())];
    contests(bench, &REPARSED, "-fclone-reparse", &others)?
        .print("Rust crates with -fclone-reparse.");
    start_and_size(bench)
}

fn start_and_size(bench: &Bench) -> Result<()> {
    let mut builds = vec![
        ("cargo", "cargo build -q --release".to_owned()),
        ("tailor", "cargo tailor build -q --release -fclone-reparse".to_owned()),
    ];
    builds.extend(multivers(bench).map(|command| ("multivers", command)));
    let columns = |what| builds[1..].iter().map(move |(name, _)| format!("{name} {what}"));
    let mut table =
        Table::new(["cost".to_owned()].into_iter().chain(columns("start")).chain(columns("size")));
    for workload in REPARSED.iter().filter(|workload| bench.wants(workload)) {
        let (mut lines, mut sizes) = (Vec::new(), Vec::new());
        for (name, command) in &builds {
            let command =
                format!("{END_EARLY}; export CARGO_PROFILE_RELEASE_STRIP=true; {command}");
            bench.shell(&entry(workload, name, &command).build)?;
            lines.push(format!("for _ in {{1..{STARTS}}}; do ./{name} end; done"));
            sizes.push(std::fs::metadata(bench.path(name))?.len() as f64);
        }
        let times: Vec<_> =
            measure::whole(bench, bench.rounds, &lines)?.iter().map(|it| it.0).collect();
        let ratios = |all: &[f64]| all[1..].iter().map(|it| it / all[0]).collect::<Vec<_>>();
        table.row(workload, [ratios(&times), ratios(&sizes)].concat());
    }
    table.summarize();
    table.print("The time to start and end, and the stripped file's size, over plain cargo's.");
    Ok(())
}
