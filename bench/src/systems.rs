//! Loop kernels in Fortran, and on Windows.

use anyhow::{Result, ensure};

use crate::peer::Peer;
use crate::table::Table;
use crate::{Bench, measure};

const MINGW: &str = "--target=x86_64-w64-mingw32";

pub fn fortran(bench: &Bench) -> Result<()> {
    // Descriptors and module files differ between compilers, so each builds the driver too.
    let build = |name: &str, compiler: &str| {
        bench.shell(&format!(
            "{compiler} -O3 -c \"$B/fortran/kernels.f90\" -o {name}.o
             {compiler} -O1 \"$B/fortran/main.F90\" {name}.o -o {name}"
        ))?;
        Ok(format!("./{name}"))
    };
    let others = [
        ("gfortran", "gfortran -ffree-line-length-none -ffp-contract=off"),
        ("gfortran native", "gfortran -ffree-line-length-none -ffp-contract=off -march=native"),
    ];
    // Flang has no flags for single features.
    let takes = |flag: &&str| !flag.starts_with("-m") || flag.contains('=');
    let flang = |flags: &str| {
        format!("flang-22 {}", Vec::from_iter(flags.split(' ').filter(takes)).join(" "))
    };
    compare(bench, "Fortran kernels", "tailor-fc", flang, &others, build)
}

pub fn windows(bench: &Bench) -> Result<()> {
    let wine = "WINEPREFIX=$PWD/wine WINEDEBUG=-all";
    bench.shell(&format!(
        "export {wine}; mkdir wine; {{ wineserver -p30; wineboot; }} &>/dev/null"
    ))?;
    let build = |name: &str, compiler: &str| {
        bench.shell(&format!(
            "{compiler} -O3 -fno-math-errno -c \"$B/kernels/kernels.c\" -o {name}.o
             clang-22 {MINGW} -O2 -static -pthread \"$B/kernels/main.c\" {name}.o -o {name}.exe"
        ))?;
        Ok(format!("{wine} wine {name}.exe"))
    };
    let clang = |flags: &str| format!("clang-22 {MINGW} {flags}");
    let native = clang("-ffp-contract=off -march=native");
    let tailor = format!("tailor-cc {MINGW}");
    compare(bench, "Loop kernels under wine", &tailor, clang, &[("native", &native)], build)
}

/// `build` makes a program with a compiler, and returns the line that runs it.
fn compare(
    bench: &Bench,
    title: &str,
    tailor: &str,
    stock: impl Fn(&str) -> String,
    others: &[(&str, &str)],
    build: impl Fn(&str, &str) -> Result<String>,
) -> Result<()> {
    let (peers, ours) = (Peer::all(bench), build("by_tailor", tailor)?);
    let mut lines = vec![build("baseline", &stock("-ffp-contract=off"))?];
    let mut columns = vec!["kernel".to_owned()];
    for peer in &peers {
        lines.push(build(peer.name(), &stock(&peer.clang_flags()))?);
        lines.push(format!("TAILOR_CPU={} {ours}", peer.name()));
        columns.extend(peer.columns());
    }
    for (index, (name, compiler)) in others.iter().enumerate() {
        lines.push(build(&format!("other{index}"), compiler)?);
        columns.push((*name).to_owned());
    }

    let results = measure::self_timed(bench, &lines)?;
    let mut table = Table::new(columns);
    for (index, baseline) in results[0].iter().enumerate() {
        let agree = results.iter().all(|samples| samples[index].checksum == baseline.checksum);
        ensure!(agree, "{} differs between builds", baseline.name);
        let times: Vec<_> = results[1..].iter().map(|it| it[index].time / baseline.time).collect();
        let (pairs, rest) = times.split_at(2 * peers.len());
        let ratios = pairs.chunks(2).flat_map(|pair| Peer::ratios(pair[0], pair[1]));
        table.row(&baseline.name, ratios.chain(rest.iter().copied()));
    }
    table.summarize();
    table.print(&format!("{title}: time over the portable build's."));
    Ok(())
}
