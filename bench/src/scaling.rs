//! How build time grows with the number of functions in a file, and of loops in a function.

use anyhow::Result;

use crate::Bench;
use crate::contest::{Entry, build};
use crate::table::Table;

/// One function in ten has a loop that is cloned, and each of the others calls the one before it.
fn functions(count: u32) -> String {
    let function = |index: u32| {
        let body = match index % 10 {
            0 => format!("for (int i = 0; i < n; i++) v[i] = v[i] * 3 + {index};"),
            _ => format!("if (v[n] > {index}) f{}(v, n - 1); v[0]++;", index - 1),
        };
        format!("__attribute__((noinline)) void f{index}(int *v, int n) {{ {body} }}\n")
    };
    (0..count).map(function).collect()
}

/// Every loop is cloned.
fn loops(count: u32) -> String {
    let one =
        |index| format!("n = next(v); for (int i = 0; i < n; i++) v[i] = v[i] * n + {index};\n");
    let body: String = (0..count).map(one).collect();
    format!("int next(int *);\nvoid f(int *v, int n) {{\n{body}}}\n")
}

pub fn run(bench: &Bench) -> Result<()> {
    table(bench, "functions", [2_000, 20_000], functions)?
        .print("Build time for each function of a generated file.");
    table(bench, "loops", [100, 1_000], loops)?
        .print("Build time for each loop of a generated function.");
    Ok(())
}

fn table(bench: &Bench, what: &str, sizes: [u32; 2], source: fn(u32) -> String) -> Result<Table> {
    let mut table =
        Table::new([what, "clang, ms each", "tailor, ms each", "peak memory over clang"]);
    for size in sizes {
        std::fs::write(bench.path("many.c"), source(size))?;
        let cost = |compiler| {
            build(
                bench,
                &Entry {
                    build: format!("{compiler} -O2 -c many.c"),
                    program: "many.o".to_owned(),
                    command: None,
                },
            )
        };
        let (clang, tailor) = (cost("clang-22")?, cost("tailor-cc")?);
        let each = |seconds: f64| 1e3 * seconds / f64::from(size);
        table.row(&size.to_string(), [each(clang[1]), each(tailor[1]), tailor[2] / clang[2]]);
    }
    Ok(table)
}
