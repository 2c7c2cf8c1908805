//! Directed rounding and `-frounding-math`, against ordinary arithmetic and against the peers.

mod intervals;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::measure::{Sample, self_timed};
use crate::table::Table;

const LEVELS: [&str; 3] = ["x86-64", "x86-64-v3", "x86-64-v4"];
const CLONES: &str = "-fclone-targets=x86-64-v3,x86-64-v4";

pub fn run(bench: &Bench) -> Result<()> {
    bench.shell("clang-22 -O2 -c \"$B/fp/main.c\" -o fp-main.o")?;

    intervals::run(bench)?;
    compare(bench, "interval", "-DDIRECTED", "-DBY_HAND -frounding-math")?.print(
        "Element-wise intervals: time over that of the same compiler's loop in round-to-nearest. tailor has one \
         portable binary and FENV_ROUND; the peers have `-march`, and `fesetround` outside split loops.",
    );
    compare(bench, "elementwise", "-frounding-math", "-frounding-math")?
        .print("Element-wise loops: time with `-frounding-math` over the same compiler's without.");
    libraries(bench)
}

fn short_name(level: &str) -> &str {
    level.strip_prefix("x86-64-").unwrap_or("v1")
}

/// The C or C++ peers: a name, and a command.
fn peers(bench: &Bench, gcc: &str, clang: &str) -> Vec<(&'static str, String)> {
    let gcc = bench.gcc(gcc).map(|gcc| ("GCC", gcc));
    gcc.into_iter().chain([("clang", clang.to_owned())]).collect()
}

/// For each compiler and level, the time of the kernels in `file` with some flags over their time without.
fn compare(bench: &Bench, file: &str, our_flags: &str, peer_flags: &str) -> Result<Table> {
    let mut builds = 0;
    let mut build = |command: &str| {
        builds += 1;
        let flags = "-O3 -ffp-contract=off -fno-math-errno";
        bench.shell(&format!(
            "{command} {flags} \"$B/fp/{file}.c\" fp-main.o -lm -o {file}{builds}"
        ))?;
        anyhow::Ok(format!("./{file}{builds}"))
    };
    let ours = [
        build(&format!("tailor-cc {CLONES}"))?,
        build(&format!("tailor-cc {CLONES} {our_flags}"))?,
    ];
    let (mut columns, mut lines) = (vec!["kernel".to_owned()], Vec::new());
    for level in LEVELS.into_iter().filter(|level| bench.levels.iter().any(|runs| runs == level)) {
        let short = short_name(level);
        columns.push(format!("tailor {short}"));
        lines.extend(ours.iter().map(|program| format!("TAILOR_CPU={level} {program}")));
        for (name, compiler) in peers(bench, "gcc", "clang-22") {
            columns.push(format!("{name} {short}"));
            lines.push(build(&format!("{compiler} -march={level}"))?);
            lines.push(build(&format!("{compiler} -march={level} {peer_flags}"))?);
        }
    }

    let results = self_timed(bench, &lines)?;
    let mut table = Table::new(columns);
    for (index, kernel) in results[0].iter().enumerate() {
        let pairs = || results.chunks(2).map(|pair| (&pair[0][index], &pair[1][index]));
        let agree = pairs().all(|(_, special)| special.checksum == results[1][index].checksum);
        ensure!(agree, "{file} {}: the compilers' results differ", kernel.name);
        table.row(&kernel.name, pairs().map(|(plain, special)| special.time / plain.time));
    }
    table.summarize();
    Ok(table)
}

fn libraries(bench: &Bench) -> Result<()> {
    let mut compilers = vec![("tailor", "tailor-c++".to_owned())];
    compilers.extend(peers(bench, "g++", "clang++-22"));
    let mut lines = Vec::new();
    for (name, compiler) in &compilers {
        // A GCC from outside the distribution has a system root of its own.
        let flags = "-O2 -std=c++17 -frounding-math -DNDEBUG -static-libstdc++ -w \
                     -idirafter /usr/include -idirafter /usr/include/x86_64-linux-gnu";
        let exact = "/usr/lib/x86_64-linux-gnu/lib{mpfr,gmp}.a";
        bench.shell(&format!(
            "{compiler} {flags} \"$B/fp/boost_interval.cpp\" -o boost-{name}
             {compiler} {flags} \"$B/fp/cgal.cpp\" {exact} -o cgal-{name}"
        ))?;
        lines.push(format!("./boost-{name}; ./cgal-{name}"));
    }

    let results = self_timed(bench, &lines)?;
    let wrong = |sample: &Sample| u64::from_str_radix(&sample.checksum, 16).unwrap_or(u64::MAX);
    let mut table =
        Table::new(["library"].into_iter().chain(compilers[1..].iter().map(|peer| peer.0)));
    for (index, ours) in results[0].iter().enumerate() {
        ensure!(wrong(ours) == 0, "{}: {} results are wrong", ours.name, wrong(ours));
        table.row(&ours.name, results[1..].iter().map(|peer| ours.time / peer[index].time));
    }
    table.print("Interval libraries under `-O2 -frounding-math`: tailor's time over each peer's. Its results are all right.");
    for ((name, _), samples) in compilers.iter().zip(&results) {
        for sample in samples.iter().filter(|sample| wrong(sample) != 0) {
            println!("{name} gets {} of 1000 results wrong in {}.\n", wrong(sample), sample.name);
        }
    }
    Ok(())
}
