//! Real libraries, against clang's baseline and `-march` builds.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use object::{Object, ObjectSection, SectionKind};

use crate::table::Table;
use crate::{Bench, bench, measure};

/// The variable in a workload's flags, the crate that bundles the library, and its folder there.
const BUNDLED: [(&str, &str, &str); 3] = [
    ("LZ4_SRC", "lz4-sys", "liblz4/lib"),
    ("SQLITE_SRC", "libsqlite3-sys", "sqlite3"),
    ("ZSTD_SRC", "zstd-sys", "zstd/lib"),
];

struct Workload {
    name: String,
    /// The source file and its flags, for a shell.
    arguments: String,
    is_cxx: bool,
}

struct Build {
    seconds: f64,
    text_bytes: f64,
}

pub fn run(bench: &Bench) -> Result<()> {
    let march = bench.march();
    let mut times = Table::new([
        "workload",
        "baseline again",
        march,
        "native",
        "tailor",
        "tailor at x86-64",
        "tailor over -march",
    ]);
    let mut costs = Table::new(["workload", "text", "build time"]);
    let variables = bundled_sources(bench)?;
    for workload in workloads()?.iter().filter(|workload| bench.wants(&workload.name)) {
        let [clang, tailor] =
            if workload.is_cxx { ["clang++-22", "tailor-c++"] } else { ["clang-22", "tailor-cc"] };
        let line = |program: &str, compiler: &str| {
            format!("{variables}\n{compiler} -O2 {} -o {program}", workload.arguments)
        };
        let [baseline, ours] = build(
            bench,
            [("baseline", line("baseline", clang)), ("tailor", line("tailor", tailor))],
        )?;
        bench.shell(&line("march", &format!("{clang} -ffp-contract=off -march={march}")))?;
        bench.shell(&line("native", &format!("{clang} -ffp-contract=off -march=native")))?;

        let lines = [
            "./baseline",
            "./baseline",
            "./march",
            "./native",
            "./tailor",
            "TAILOR_CPU=x86-64 ./tailor",
        ];
        let runs = measure::whole(bench, bench.rounds, &lines.map(str::to_owned))?;
        check_results(bench, &workload.name, &runs[0].1)?;
        let over_march = runs[4].0 / runs[2].0;
        times.row(
            &workload.name,
            runs[1..].iter().map(|(time, _)| time / runs[0].0).chain([over_march]),
        );
        costs.row(
            &workload.name,
            [ours.text_bytes / baseline.text_bytes, ours.seconds / baseline.seconds],
        );
    }
    times.mean("geometric mean", |_| true);
    times.print("Real libraries at `-O2`: time over that of clang 22's baseline build. Every level, and `qemu64`, printed the baseline's checksum.");
    costs.mean("geometric mean", |_| true);
    costs.print("What tailor's build costs, over the baseline build.");
    Ok(())
}

fn check_results(bench: &Bench, name: &str, expected: &str) -> Result<()> {
    let capped = bench.levels.iter().map(|level| format!("TAILOR_CPU={level}"));
    for runner in capped.chain(["qemu-x86_64 -cpu qemu64".to_owned()]) {
        let found = bench.shell(&format!("{runner} ./tailor"))?;
        ensure!(
            found == expected,
            "{name} prints {found:?} under {runner}, and the baseline {expected:?}"
        );
    }
    Ok(())
}

/// Runs each build line, which makes the named program, twice in turn.
fn build<const N: usize>(bench: &Bench, programs: [(&str, String); N]) -> Result<[Build; N]> {
    let times = measure::whole(bench, 2, &programs.clone().map(|(_, line)| line))?;
    let mut builds = programs.each_ref().map(|_| Build { seconds: 0.0, text_bytes: 0.0 });
    for (index, (program, _)) in programs.iter().enumerate() {
        builds[index] =
            Build { seconds: times[index].0, text_bytes: text_bytes(&bench.path(program))? };
    }
    Ok(builds)
}

pub fn text_bytes(program: &Path) -> Result<f64> {
    let data = std::fs::read(program)?;
    let file = object::File::parse(&*data)?;
    Ok(file
        .sections()
        .filter(|section| section.kind() == SectionKind::Text)
        .map(|section| section.size() as f64)
        .sum())
}

fn workloads() -> Result<Vec<Workload>> {
    let mut found = Vec::new();
    for entry in bench::sources().join("workloads").read_dir()? {
        let path = entry?.path();
        let Some(extension @ ("c" | "cpp")) =
            path.extension().and_then(|extension| extension.to_str())
        else {
            continue;
        };
        let text = std::fs::read_to_string(&path)?;
        let flags =
            text.lines().find_map(|line| line.strip_prefix("// FLAGS:")).unwrap_or_default();
        let name = path.file_stem().unwrap_or_default().display().to_string();
        found.push(Workload {
            name,
            arguments: format!("'{}' {flags}", path.display()),
            is_cxx: extension == "cpp",
        });
    }
    found.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(found)
}

/// Shell assignments of the folders that hold the bundled libraries.
fn bundled_sources(bench: &Bench) -> Result<String> {
    let metadata = bench.shell("cargo metadata --locked --format-version 1 --manifest-path \"$B/workloads/sources/Cargo.toml\"")?;
    let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
    let assignment = |(variable, name, folder): (&str, &str, &str)| {
        let package =
            metadata["packages"].as_array()?.iter().find(|package| package["name"] == name)?;
        let root = Path::new(package["manifest_path"].as_str()?).parent()?;
        Some(format!("{variable}='{}';", root.join(folder).display()))
    };
    BUNDLED
        .into_iter()
        .map(assignment)
        .collect::<Option<String>>()
        .context("cargo did not fetch the bundled libraries")
}
