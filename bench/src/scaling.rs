//! How build time grows with the number of functions in a file.

use anyhow::Result;

use crate::Bench;
use crate::contest::{Entry, build};
use crate::table::Table;

const SIZES: [u32; 2] = [2_000, 20_000];

/// One function in ten has a loop that is cloned, and each of the others calls the one before it.
fn function(index: u32) -> String {
    let body = match index % 10 {
        0 => format!("for (int i = 0; i < n; i++) v[i] = v[i] * 3 + {index};"),
        _ => format!("if (v[n] > {index}) f{}(v, n - 1); v[0]++;", index - 1),
    };
    format!("__attribute__((noinline)) void f{index}(int *v, int n) {{ {body} }}\n")
}

pub fn run(bench: &Bench) -> Result<()> {
    let mut table =
        Table::new(["functions", "clang, ms each", "tailor, ms each", "peak memory over clang"]);
    for size in SIZES {
        std::fs::write(bench.path("many.c"), (0..size).map(function).collect::<String>())?;
        let cost = |compiler| {
            build(
                bench,
                &Entry { build: format!("{compiler} -O2 -c many.c"), program: "many.o".to_owned() },
            )
        };
        let (clang, tailor) = (cost("clang-22")?, cost("tailor-cc")?);
        let each = |seconds: f64| 1e3 * seconds / f64::from(size);
        table.row(&size.to_string(), [each(clang[1]), each(tailor[1]), tailor[2] / clang[2]]);
    }
    table.print("Build time for each function of a generated file.");
    Ok(())
}
