//! Tests of the shape of the source. They read files, and run nothing.

mod circles;
mod entries;
mod floors;
mod imports;
mod names;
mod sources;
mod tokens;

#[track_caller]
fn assert_none(rule: &str, faults: &[String]) {
    assert!(faults.is_empty(), "{rule}:\n{}", faults.join("\n"));
}
