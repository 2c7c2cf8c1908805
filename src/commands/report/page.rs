//! A summary as one page of text.

use std::io::{Result, Write};

use super::summary::Summary;

/// Each list is cut to so many items.
const SHOWN: usize = 8;

pub fn print(summary: &Summary, out: &mut impl Write) -> Result<()> {
    let Summary { files, bytes, cloned, missed, feature_tests, native } = summary;
    let (files, functions) = (counted(*files, "file"), counted(cloned.len(), "function"));
    writeln!(out, "{files} compiled; {functions} cloned, for {bytes} bytes")?;
    list(out, "Largest clones", cloned, |it| {
        format!("{:>8} bytes  {} in {}", it.bytes, it.function, it.file)
    })?;
    list(out, "Loops that might gain, and have no clone", missed, |it| {
        format!(
            "{}:{}: in '{}', because {}\n      cure: {}",
            it.file, it.line, it.function, it.reason, it.cure
        )
    })?;
    list(out, "Tests whose other branch -fclone-reparse would compile", feature_tests, |it| {
        let (names, files) = (it.macros.join(", "), counted(it.compiles, "file"));
        format!("{}:{}: {names}, from {}, in {files}", it.file, it.line, it.level)
    })?;
    list(
        out,
        "Files that may not run on other CPUs; -fclone-native makes them portable",
        native,
        |it| format!("{}: {}", it.file, it.flag),
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn list<T>(
    out: &mut impl Write,
    heading: &str,
    items: &[T],
    line: impl Fn(&T) -> String,
) -> Result<()> {
    if !items.is_empty() {
        writeln!(out, "\n{heading}:")?;
    }
    for item in items.iter().take(SHOWN) {
        writeln!(out, "  {}", line(item))?;
    }
    if items.len() > SHOWN {
        writeln!(out, "  and {} more, which --json lists", items.len() - SHOWN)?;
    }
    Ok(())
}
