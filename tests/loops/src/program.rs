//! Lays kernels out in source files.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use crate::kernel::Kernel;

pub struct Program {
    /// The files that hold kernels, by name.
    pub sources: BTreeMap<String, String>,
    table: String,
}

impl Program {
    pub fn new(kernels: &[&Kernel]) -> Self {
        let mut sources = BTreeMap::new();
        let (mut declarations, mut rows) = (String::new(), String::new());
        for Kernel { number, shape, is_cpp, text, row, .. } in kernels {
            let extension = if *is_cpp { "cpp" } else { "c" };
            let stems = if number % 2 == 0 { ["even", "odd"] } else { ["odd", "even"] };
            for (stem, part) in stems.into_iter().zip([&text.home, &text.away]) {
                if !part.is_empty() {
                    *sources
                        .entry(format!("{stem}.{extension}"))
                        .or_insert_with(|| "#include \"prelude.h\"\n".to_owned()) +=
                        &format!("\n// Loop {number}: {shape}\n{}{part}", text.shared);
                }
            }
            declarations += &format!("Entry kernel{number}_entry;\n");
            rows += &format!("  {row},\n");
        }
        let table =
            format!("{declarations}static const struct Loop loops[] = {{\n{rows}  {{0}},\n}};\n");
        Self { sources, table }
    }

    pub fn write(&self, folder: &Path) -> io::Result<()> {
        fs::write(folder.join("prelude.h"), include_str!("../c/prelude.h"))?;
        fs::write(folder.join("harness.c"), include_str!("../c/harness.c"))?;
        fs::write(folder.join("table.h"), &self.table)?;
        self.sources.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))
    }
}
