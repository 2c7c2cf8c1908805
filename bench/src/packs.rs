//! Builtins in a portable binary, beside intrinsics in one that needs their instructions.

use anyhow::{Result, ensure};

use crate::table::Table;
use crate::{Bench, measure};

const FEATURES: [&str; 3] = ["pclmul", "crc32", "bmi2"];

pub fn run(bench: &Bench) -> Result<()> {
    let cpu = bench.shell("tailor cpu")?;
    if let Some(lacked) =
        FEATURES.iter().find(|&&name| !cpu.split_whitespace().any(|has| has == name))
    {
        println!("Packs are not measured, because this CPU lacks {lacked}.\n");
        return Ok(());
    }
    let flags = FEATURES.map(|name| format!("-m{name}")).join(" ");
    bench.shell(&format!(
        r#"files=(-O2 -std=gnu23 "$B/packs/main.c" "$B/packs/loops.c")
           clang-22 "${{files[@]}}" -DBY_HAND {flags} -o by-hand
           tailor-cc "${{files[@]}}" -fextension=clmul,crc32c,bits -o packs"#
    ))?;
    let lines = ["./by-hand", "./by-hand", "./packs", "TAILOR_CPU=x86-64 ./packs"];
    let results = measure::self_timed(bench, &lines.map(str::to_owned))?;
    let mut table =
        Table::new(["loop", "intrinsic, ns", "intrinsic again", "tailor", "tailor's fallback"]);
    for (index, by_hand) in results[0].iter().enumerate() {
        let others = results[1..].iter().map(|samples| &samples[index]);
        ensure!(
            others.clone().all(|other| other.checksum == by_hand.checksum),
            "{} differs",
            by_hand.name
        );
        let ratios = others.map(|other| other.time / by_hand.time);
        table.row(&by_hand.name, [by_hand.time].into_iter().chain(ratios));
    }
    table
        .print(&format!("Time for each element, over that of the intrinsic built with `{flags}`."));
    Ok(())
}
