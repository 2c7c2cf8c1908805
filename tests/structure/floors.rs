//! In `crates/passes`, a module imports only from the floors below its own.

use crate::assert_none;
use crate::imports::Imports;
use crate::sources::{self, Source, made_up};

/// Lowest first.
const FLOORS: &[&[&str]] = &[
    &["ir"],
    &["arch"],
    &["pass"],
    &["family", "abi"],
    &["intake", "fp", "queries", "packs"],
    &["options", "sums", "libm"],
    &["cloning"],
    &["reparse", "opencl", "rust"],
    &["pipeline"],
];

#[test]
fn the_passes_import_only_from_lower_floors() {
    assert_none("the floors are broken", &floor_faults(&sources::load("crates/passes/src")));
}

#[test]
fn deciding_does_not_import_applying() {
    assert_none(
        "deciding and applying must be apart",
        &cloning_faults(&sources::load("crates/passes/src")),
    );
}

fn floor_faults(sources: &[Source]) -> Vec<String> {
    let imports = Imports::of(sources);
    let floor = |module: &str| FLOORS.iter().position(|floor| floor.contains(&module));
    let unlisted = imports.children(&[]).into_iter().filter(|module| floor(module).is_none());
    let upward = imports.edges(&[]).into_iter().filter_map(|((from, to), place)| {
        (floor(&to)? >= floor(&from)?)
            .then(|| format!("{place}: {from} imports {to}, which is not below it"))
    });
    unlisted.map(|module| format!("{module} is on no floor")).chain(upward).collect()
}

fn cloning_faults(sources: &[Source]) -> Vec<String> {
    let (imports, scope) = (Imports::of(sources), ["cloning".to_owned()]);
    let [decide, apply] = ["decide", "apply"].map(str::to_owned);
    // Without this, renaming either would switch the rule off.
    if ![&decide, &apply].iter().all(|module| imports.children(&scope).contains(module)) {
        return vec!["cloning must have the modules decide and apply".into()];
    }
    let place = imports.edges(&scope).remove(&(decide, apply));
    place.map(|place| format!("{place}: decide imports apply")).into_iter().collect()
}

#[test]
fn an_import_from_above_or_beside_is_found_and_so_is_a_stranger() {
    let root =
        "mod ir { use crate::fp; }\nmod fp { use crate::{ir, packs}; }\nmod packs {}\nmod extra {}";
    assert_eq!(
        floor_faults(&made_up(&[("lib.rs", root)])),
        [
            "extra is on no floor",
            "lib.rs:2: fp imports packs, which is not below it",
            "lib.rs:1: ir imports fp, which is not below it",
        ]
    );
}

#[test]
fn an_import_of_apply_is_found_through_other_names() {
    let faults = |decide| {
        cloning_faults(&made_up(&[
            ("lib.rs", "mod cloning; pub use cloning::run;"),
            ("cloning/mod.rs", "mod apply; mod decide; pub use apply::run;"),
            ("cloning/apply.rs", "use super::decide::Plan; pub fn run() {}"),
            ("cloning/decide.rs", decide),
        ]))
    };
    assert_none("apply may import decide", &faults("pub struct Plan;"));
    for decide in [
        "use crate::cloning::apply;",
        "use super::run;",
        "fn f() { crate::run() }",
        "use crate::cloning; fn f() { cloning::apply::run() }",
    ] {
        assert_eq!(faults(decide), ["cloning/decide.rs:1: decide imports apply"], "{decide}");
    }
}
