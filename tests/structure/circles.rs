//! No crate has a circle between its top-level modules.

use std::collections::{BTreeSet, VecDeque};

use crate::assert_none;
use crate::imports::{Edges, Imports};
use crate::sources::{self, Source, made_up};

#[test]
fn no_crate_has_a_circle() {
    let crates = ["src", "bench/src", "tests/loops/src"]
        .map(sources::load)
        .into_iter()
        .chain(sources::inner_crates());
    let found: Vec<_> = crates.flat_map(|sources| circles(&sources)).collect();
    assert_none("top-level modules must not import each other in a circle", &found);
}

/// The shortest circle through each module that is on one.
fn circles(sources: &[Source]) -> Vec<String> {
    let imports = Imports::of(sources);
    let edges = imports.edges(&[]);
    let mut circles = BTreeSet::new();
    for mut circle in
        imports.children(&[]).iter().filter_map(|start| shortest_circle(&edges, start))
    {
        let first = (0..circle.len()).min_by_key(|&index| circle[index]).unwrap();
        circle.rotate_left(first);
        circles.insert(circle);
    }
    let show = |edge: &(String, String)| format!("{} -> {} ({})", edge.0, edge.1, edges[edge]);
    circles
        .into_iter()
        .map(|circle| Vec::from_iter(circle.into_iter().map(show)).join(", "))
        .collect()
}

fn shortest_circle<'a>(edges: &'a Edges, start: &str) -> Option<Vec<&'a (String, String)>> {
    let (mut queue, mut seen) = (VecDeque::from([(start, Vec::new())]), BTreeSet::new());
    while let Some((module, way)) = queue.pop_front() {
        for edge in edges.keys().filter(|(from, to)| from == module && seen.insert(to)) {
            let way = [&way[..], &[edge]].concat();
            if edge.1 == start {
                return Some(way);
            }
            queue.push_back((&edge.1, way));
        }
    }
    None
}

/// The circles of a crate in which `b` imports from `a`, and `a::inner` holds this text.
fn circles_with(root: &str, inner: &str) -> Vec<String> {
    circles(&made_up(&[
        ("lib.rs", &format!("mod a; mod b; {root}")),
        ("a/mod.rs", "mod inner; #[cfg(test)] mod tests; pub struct A;"),
        ("a/inner.rs", inner),
        ("a/tests.rs", "use crate::b::B;"),
        ("b.rs", "use crate::a::A; pub struct B; #[macro_export] macro_rules! m { () => {} }"),
    ]))
}

#[test]
fn a_circle_is_found_however_it_is_written() {
    for (root, inner) in [
        ("", "use crate::{b::{self}};"),
        ("", "use super::super::b::B;"),
        ("", "mod deep { fn f(_: Vec<super::super::super::b::B>) {} }"),
        ("pub use b::B;", "fn f() -> crate::B {}"),
        ("use self::b::B as Other;", "use crate::Other;"),
        ("pub use a::*; pub use b::*;", "use crate::B;"),
        ("", "use crate::*; fn f() { b::B; }"),
        ("", "fn f() { vec![(1, crate::b::B)]; }"),
        ("", "macro_rules! n { () => { use $crate::{b::B}; } }"),
        ("", "crate::m!();"),
    ] {
        assert_eq!(
            circles_with(root, inner),
            ["a -> b (a/inner.rs:1), b -> a (b.rs:1)"],
            "{inner}"
        );
    }
}

#[test]
fn what_only_looks_like_a_circle_is_none() {
    for (root, inner) in [
        ("pub use b::B;", "use super::A; use other::b::B;"),
        ("pub use b::*; pub struct Own;", "use crate::Own;"),
        ("fn b() {}", "fn f() { crate::b(); }"),
        ("", "use crate::*; fn f(b: u8) -> u8 { b }"),
        ("", "#[cfg(test)] mod tests { use crate::b::B; }"),
        ("", "/// [`crate::b::B`]\nconst TEXT: &str = \"crate::b::B\";"),
    ] {
        assert_none(inner, &circles_with(root, inner));
    }
}

#[test]
fn a_long_circle_is_printed_once() {
    let root = "mod a { use crate::b; }\nmod b { use crate::c; }\nmod c { use crate::a; }\nmod d { use crate::a; }";
    assert_eq!(
        circles(&made_up(&[("lib.rs", root)])),
        ["a -> b (lib.rs:1), b -> c (lib.rs:2), c -> a (lib.rs:3)"]
    );
}
