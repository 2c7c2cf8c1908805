//! Interval code as people write it, against the same work with no rounding control and against an expert's code.

use anyhow::{Result, ensure};

use super::{CLONES, LEVELS, peers, short_name};
use crate::Bench;
use crate::measure::self_timed;
use crate::table::Table;

pub fn run(bench: &Bench) -> Result<()> {
    let compile = |compiler: &str, build: &str| {
        let flags = format!("-O3 -ffp-contract=off -fno-math-errno '-DK(name)=name##_{build}'");
        bench.shell(&format!("{compiler} {flags} -c \"$B/fp/intervals/kernels.c\" -o {build}.o"))
    };
    compile(&format!("tailor-cc {CLONES}"), "directed")?;
    compile(&format!("tailor-cc {CLONES} -DNEAREST"), "nearest")?;
    let (peer, compiler) = peers(bench, "gcc", "clang-22").remove(0);
    let (mut columns, mut lines) = (vec!["kernel".to_owned()], Vec::new());
    for level in LEVELS.into_iter().filter(|level| bench.levels.iter().any(|runs| runs == level)) {
        compile(&format!("{compiler} -march={level} -frounding-math -DEXPERT"), "expert")?;
        let objects = "directed.o nearest.o expert.o";
        bench.shell(&format!(
            "clang-22 -O2 \"$B/fp/intervals/main.c\" {objects} -lm -o intervals-{level}"
        ))?;
        columns.extend(["nearest", "expert"].map(|over| format!("{over} {}", short_name(level))));
        lines.push(format!("TAILOR_CPU={level} ./intervals-{level}"));
    }

    // Each program gives three lines for a kernel: directed, nearest and expert.
    let results = self_timed(bench, &lines)?;
    let mut table = Table::new(columns);
    for first in (0..results[0].len()).step_by(3) {
        let (name, levels) = (&results[0][first].name, || results.iter().map(|all| &all[first..]));
        ensure!(
            levels().all(|builds| builds[0].checksum == builds[2].checksum),
            "{name}: the expert's bits differ"
        );
        table.row(
            name,
            levels().flat_map(|builds| [1, 2].map(|other| builds[0].time / builds[other].time)),
        );
    }
    table.summarize();
    table.print(&format!(
        "Interval kernels: the time with FENV_ROUND over tailor's own with no rounding control, and over \
         that of an expert's code for {peer} with `-march`. The bits equal the expert's."
    ));
    Ok(())
}
