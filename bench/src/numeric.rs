//! `-fvector-sums` and `-fcorrect-libm`: loops that are timed in one process, and three whole programs.

use anyhow::{Result, ensure};

use crate::measure::{self, Sample, geometric_mean};
use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, Section};

const TAILOR: &str = "tailor-cc -fvector-sums -fcorrect-libm";
const BASELINE: &str = "x86-64";

/// The first fills its blocks of lanes, and the others leave some terms over.
const LONG_COUNTS: [u32; 3] = [2048, 1000, 250];
const SHORT_COUNTS: [u32; 5] = [2, 3, 5, 8, 16];
const PROGRAMS: [&str; 3] = ["nbody", "options", "network"];

pub fn run(bench: &Bench) -> Result<()> {
    bench.shell("clang-22 -O2 -fno-strict-aliasing \"$B/numeric/main.c\" -o numeric")?;
    library(bench, TAILOR, "tailor")?;
    let parts: [(_, Section); 4] =
        [("sums", sums), ("math", math), ("calls", calls), ("programs", programs)];
    parts.into_iter().filter(|(name, _)| bench.wants(name)).try_for_each(|(_, part)| part(bench))
}

/// Where a tiny loop happens to lie can change its time by a third, so every build aligns them all.
fn library(bench: &Bench, compiler: &str, name: &str) -> Result<String> {
    let source = "-std=gnu23 -O2 -falign-loops=64 -fPIC -shared \"$B/numeric/kernels.c\"";
    let (compiler, libraries) = compiler.split_once(" -l").map_or((compiler, "m"), |both| both);
    bench.shell(&format!("{compiler} {source} -l{libraries} -lm -o {name}.so"))
}

fn short(level: &str) -> &str {
    level.strip_prefix("x86-64-").unwrap_or("v1")
}

/// For each level, count and list of libraries: each kernel's samples, one for each library.
fn time(
    bench: &Bench,
    set: &str,
    runs: &[(&str, u32, Vec<String>)],
) -> Result<Vec<Vec<Vec<Sample>>>> {
    let line = |(level, count, libraries): &(&str, u32, Vec<String>)| {
        let files: String = libraries.iter().flat_map(|name| [" ./", name, ".so"]).collect();
        format!("TAILOR_CPU={level} ./numeric {set} {count}{files}")
    };
    let results = measure::self_timed(bench, &runs.iter().map(line).collect::<Vec<_>>())?;
    let by_kernel = |(samples, run): (Vec<Sample>, &(_, _, Vec<_>))| {
        samples.chunks(run.2.len()).map(<[_]>::to_vec).collect()
    };
    let all: Vec<Vec<Vec<Sample>>> = results.into_iter().zip(runs).map(by_kernel).collect();
    for (kernels, run) in all.iter().zip(runs) {
        let first = &all[runs.iter().position(|other| other.1 == run.1).unwrap_or(0)];
        for (own, model) in
            kernels.iter().zip(first).filter_map(|(own, model)| own.last().zip(model.last()))
        {
            ensure!(own.checksum == model.checksum, "tailor's {} differs between levels", own.name);
        }
    }
    Ok(all)
}

/// Tailor's time, which is the last, over the first library's.
fn over_peer(samples: &[Sample]) -> f64 {
    samples[samples.len() - 1].time / samples[0].time
}

fn print(
    caption: &str,
    columns: Vec<String>,
    names: &[Vec<Sample>],
    row: impl Fn(usize) -> Vec<f64>,
) {
    let mut table = Table::new(["kernel".to_owned()].into_iter().chain(columns));
    for (index, samples) in names.iter().enumerate() {
        table.row(samples[0].name.trim_start_matches("call_"), row(index));
    }
    table.summarize();
    table.print(caption);
}

fn sums(bench: &Bench) -> Result<()> {
    let peers = Peer::all(bench);
    let marches = peers.iter().rev().map(|peer| (peer.name(), peer.clang_flags()));
    let levels: Vec<_> = [(BASELINE, String::new())].into_iter().chain(marches).collect();
    let (mut long, mut brief) = (Vec::new(), Vec::new());
    for (level, flags) in &levels {
        let [fast, strict] = ["fast", "strict"].map(|kind| format!("{kind}-{level}"));
        library(bench, &format!("clang-22 {flags} -ffast-math"), &fast)?;
        library(bench, &format!("clang-22 {flags}"), &strict)?;
        long.extend(
            LONG_COUNTS
                .map(|count| (*level, count, vec![fast.clone(), strict.clone(), "tailor".into()])),
        );
        brief.extend(
            SHORT_COUNTS.map(|count| (*level, count, vec![strict.clone(), "tailor".into()])),
        );
    }
    let (long, brief) = (time(bench, "sums", &long)?, time(bench, "sums", &brief)?);
    let headings = |(level, _): &(&str, _)| {
        ["fast-math", "strict", "short"].map(|it| format!("{it} {}", short(level)))
    };
    let caption = format!(
        "Sums: tailor's time over that of clang with `-march` and `-ffast-math`, and of strict clang, for {LONG_COUNTS:?} terms; \
         and over strict clang's for {SHORT_COUNTS:?} terms. Each figure is the mean over those counts."
    );
    print(&caption, levels.iter().flat_map(headings).collect(), &long[0], |kernel| {
        let by_level = long.chunks(LONG_COUNTS.len()).zip(brief.chunks(SHORT_COUNTS.len()));
        let mean = |runs: &[Vec<Vec<Sample>>], peer: usize| {
            geometric_mean(runs.iter().map(|run| over_peer(&run[kernel][peer..])))
        };
        by_level.flat_map(|(long, brief)| [mean(long, 0), mean(long, 1), mean(brief, 0)]).collect()
    });
    Ok(())
}

fn math(bench: &Bench) -> Result<()> {
    const VECTOR: &str = "-fno-math-errno -fveclib=libmvec";
    let (peers, mut runs) = (Peer::all(bench), Vec::new());
    for peer in &peers {
        let builds = [
            ("glibc", String::new()),
            ("libmvec", format!("{VECTOR} -lmvec")),
            ("sleef", format!("{VECTOR} -lsleefgnuabi")),
        ];
        let mut names = Vec::new();
        for (kind, flags) in builds {
            names.push(format!("{kind}-{}", peer.name()));
            library(
                bench,
                &format!("clang-22 {} {flags}", peer.clang_flags()),
                &names[names.len() - 1],
            )?;
        }
        runs.push((peer.name(), LONG_COUNTS[0], [names, vec!["tailor".to_owned()]].concat()));
    }
    let times = time(bench, "math", &runs)?;
    let headings = |peer: &Peer| {
        ["libmvec", "SLEEF", "tailor"].map(|it| format!("{it} {}", short(peer.name())))
    };
    let caption = "Math loops: the time over that of clang with `-march` on glibc.";
    print(caption, peers.iter().flat_map(headings).collect(), &times[0], |kernel| {
        times
            .iter()
            .flat_map(|run| run[kernel][1..].iter().map(|it| it.time / run[kernel][0].time))
            .collect()
    });

    let mut errors = Table::new(["function", "glibc", "libmvec", "SLEEF"]);
    for samples in &time(bench, "errors", &runs[..1])?[0] {
        errors.row(
            samples[0].name.trim_start_matches("call_"),
            samples[..3].iter().map(|it| it.time / 1e4),
        );
    }
    errors.print("The percentage of results that are not correctly rounded:");
    Ok(())
}

fn calls(bench: &Bench) -> Result<()> {
    let peers = Peer::all(bench);
    let Some(peer) = peers.last() else { return Ok(()) };
    library(bench, &format!("clang-22 -DONE_BY_ONE {}", peer.clang_flags()), "glibc")?;
    library(bench, &format!("{TAILOR} -DONE_BY_ONE"), "single")?;
    let times = time(
        bench,
        "calls",
        &[(peer.name(), LONG_COUNTS[0], vec!["glibc".into(), "single".into()])],
    )?;
    let mut table = Table::new(["function", "float", "double"]);
    for both in times[0].chunks(2) {
        let name = both[0][0].name.trim_start_matches("call_").trim_end_matches("/float");
        table.row(name, both.iter().map(|samples| over_peer(samples)));
    }
    table.summarize();
    table.print(&format!("Single calls at {}: tailor's time over glibc's.", short(peer.name())));
    Ok(())
}

fn programs(bench: &Bench) -> Result<()> {
    const MUSL: &str = "/usr/lib/x86_64-linux-musl";
    let peers = Peer::all(bench);
    let headings = peers.iter().map(|peer| format!("tailor at {}", short(peer.name())));
    let mut table = Table::new(
        ["program".to_owned()].into_iter().chain(headings).chain(["tailor at v1".to_owned()]),
    );
    for name in PROGRAMS {
        let source = format!("-O2 \"$B/numeric/{name}.c\"");
        bench.shell(&format!(
            "clang-22 -march=native {source} -lm -o native
             {TAILOR} {source} -lm -o ours
             {TAILOR} --target=x86_64-linux-musl -nostdlibinc -isystem /usr/include/x86_64-linux-musl -c {source} -o musl.o
             ld -static {MUSL}/crt1.o musl.o {MUSL}/libc.a $(gcc -print-libgcc-file-name) -o musl"
        ))?;
        let capped = |level: &str| format!("TAILOR_CPU={level} ./ours");
        let timed = peers.iter().map(Peer::name).chain([BASELINE]).map(capped);
        let lines: Vec<_> = ["./native".to_owned()].into_iter().chain(timed).collect();
        let runs = measure::whole(bench, bench.rounds, &lines)?;
        table.row(name, runs[1..].iter().map(|(time, _)| time / runs[0].0));
        let others = ["qemu-x86_64 -cpu qemu64 ./ours", "./musl"].map(str::to_owned);
        for line in bench.levels.iter().map(|level| capped(level)).chain(others) {
            ensure!(bench.shell(&line)? == runs[1].1, "{name} prints another checksum as `{line}`");
        }
    }
    table.summarize();
    table
        .print("Whole programs with both flags: the time over that of clang with `-march=native`.");
    Ok(())
}
