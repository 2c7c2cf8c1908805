//! Real C and C++ libraries, against clang's baseline and `-march` builds.

use anyhow::{Context, Result};
use cargo_metadata::MetadataCommand;

use crate::contest::{self, Contest, Entry, Tables};
use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, bench};

/// The variable in a workload's flags, the crate that bundles the library, and its folder there.
const BUNDLED: [(&str, &str, &str); 3] = [
    ("LZ4_SRC", "lz4-sys", "liblz4/lib"),
    ("SQLITE_SRC", "libsqlite3-sys", "sqlite3"),
    ("ZSTD_SRC", "zstd-sys", "zstd/lib"),
];

struct Workload {
    name: String,
    /// Shell assignments that the arguments rely on.
    variables: String,
    arguments: String,
    is_cxx: bool,
    /// Whether the library chooses its code by `#ifdef`, so that only `-fclone-reparse` reaches it.
    has_source_paths: bool,
}

impl Workload {
    fn entry(&self, is_tailor: bool, flags: &str, program: &str) -> Entry {
        let compiler = [["clang-22", "clang++-22"], ["tailor-cc", "tailor-c++"]]
            [usize::from(is_tailor)][usize::from(self.is_cxx)];
        let build =
            format!("{} {compiler} -O2 {flags} {} -o {program}", self.variables, self.arguments);
        Entry { build, program: program.to_owned(), command: None }
    }

    /// `flags` are for clang's builds and for tailor's.
    fn contest(&self, bench: &Bench, flags: [&str; 2]) -> Contest {
        let clang = |more: &str, name| self.entry(false, &format!("{} {more}", flags[0]), name);
        Contest {
            name: self.name.clone(),
            baseline: self.entry(false, flags[0], "baseline"),
            tailor: self.entry(true, flags[1], "tailor"),
            peers: Peer::all(bench).iter().map(|it| clang(&it.clang_flags(), it.name())).collect(),
            others: vec![clang("-ffp-contract=off -march=native", "native")],
            has_same_bits: true,
        }
    }
}

pub fn plain(bench: &Bench) -> Result<()> {
    let (with_paths, without): (Vec<_>, _) =
        workloads(bench, "workloads")?.into_iter().partition(|workload| workload.has_source_paths);
    unflagged(bench, &without, "C and C++ libraries")?.chart(bench)?;
    unflagged(bench, &with_paths, "Libraries that choose code by `#ifdef`,").map(drop)
}

fn unflagged(bench: &Bench, workloads: &[Workload], caption: &str) -> Result<Tables> {
    let mut tables = Tables::new(bench, &["native"]);
    for workload in workloads {
        tables.add(bench, &workload.contest(bench, ["", ""]))?;
    }
    tables.print(&format!("{caption} at `-O2`, with no flag for tailor."));
    Ok(tables)
}

/// Libraries of other kinds, which show whether the rules hold beyond those that shaped them.
pub fn further(bench: &Bench) -> Result<()> {
    unflagged(bench, &workloads(bench, "workloads/further")?, "Further libraries").map(drop)
}

pub fn reparsed(bench: &Bench) -> Result<()> {
    let mut tables = Tables::new(bench, &["native"]);
    for workload in
        workloads(bench, "workloads")?.iter().filter(|workload| workload.has_source_paths)
    {
        tables.add(
            bench,
            &Contest { has_same_bits: false, ..workload.contest(bench, ["", "-fclone-reparse"]) },
        )?;
    }
    tables.print("With `-fclone-reparse`.");

    let mut costs = Table::new(["with the flag", "text", "build time", "peak memory"]);
    for workload in workloads(bench, "workloads")?.iter().filter(|it| !it.has_source_paths) {
        let build = |flags| contest::build(bench, &workload.entry(true, flags, "tailor"));
        let (without, with) = (build("")?, build("-fclone-reparse")?);
        costs.row(&workload.name, with.iter().zip(without).map(|(with, without)| with / without));
    }
    costs.summarize();
    costs.print("What the flag costs the other libraries, over tailor's build without it.");
    Ok(())
}

pub fn profiled(bench: &Bench) -> Result<()> {
    let mut tables = Tables::new(bench, &[]);
    for workload in
        workloads(bench, "workloads")?.iter().filter(|workload| !workload.has_source_paths)
    {
        // Each compiler trains its own baseline build once.
        for (is_tailor, name) in [(false, "clang"), (true, "tailor")] {
            let build = workload.entry(is_tailor, "-fprofile-generate", "counting").build;
            bench.shell(&format!("{build}\nLLVM_PROFILE_FILE=raw ./counting; llvm-profdata-22 merge raw -o {name}.profile"))?;
        }
        let contest = workload
            .contest(bench, ["-w -fprofile-use=clang.profile", "-fprofile-use=tailor.profile"]);
        tables.add(bench, &Contest { others: Vec::new(), ..contest })?;
    }
    tables.print("With a profile, which every build gets.");
    Ok(())
}

fn workloads(bench: &Bench, folder: &str) -> Result<Vec<Workload>> {
    let (variables, mut found) = (bundled_sources()?, Vec::new());
    for entry in bench::sources().join(folder).read_dir()? {
        let path = entry?.path();
        let Some(extension @ ("c" | "cpp")) =
            path.extension().and_then(|extension| extension.to_str())
        else {
            continue;
        };
        let text = std::fs::read_to_string(&path)?;
        let flags =
            text.lines().find_map(|line| line.strip_prefix("// FLAGS:")).unwrap_or_default();
        found.push(Workload {
            name: path.file_stem().unwrap_or_default().display().to_string(),
            variables: variables.clone(),
            arguments: format!("'{}' {flags}", path.display()),
            is_cxx: extension == "cpp",
            has_source_paths: text.contains("\n// REPARSE\n"),
        });
    }
    found.retain(|workload| bench.wants(&workload.name));
    found.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(found)
}

/// Shell assignments of the folders that hold the bundled libraries.
fn bundled_sources() -> Result<String> {
    let metadata = MetadataCommand::new()
        .manifest_path(bench::sources().join("workloads/sources/Cargo.toml"))
        .other_options(["--locked".to_owned()])
        .exec()?;
    let assignment = |(variable, name, folder): (&str, &str, &str)| {
        let package = metadata.packages.iter().find(|package| package.name == name)?;
        Some(format!("{variable}='{}';", package.manifest_path.with_file_name(folder)))
    };
    BUNDLED
        .into_iter()
        .map(assignment)
        .collect::<Option<String>>()
        .context("cargo did not fetch the bundled libraries")
}
