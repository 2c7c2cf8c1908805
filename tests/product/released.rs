//! What users have kept from earlier releases: `tests/released` has a folder for each.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::support::{Sandbox, assert_matches, checkout};

type Check = fn(&Sandbox);

/// Each check, and the files that it takes. It runs on every release that has them all, and sees
/// no others.
const CHECKS: [(Check, &[&str]); 5] = [
    (the_object_links_with_new_clones, &["scale.o", "scale.c"]),
    (the_bitcode_links_with_new_clones, &["scale.thin.bc", "scale.c"]),
    (the_ir_prints_as_it_did, &["bound.ll", "bound.bc", "bound.printed.ll"]),
    (the_ir_compiles_and_runs, &["bound.ll", "bound.bc", "bound.printed.ll"]),
    (the_pack_loads, &["pack/pack.toml", "pack/builtins.h", "pack/portable.c"]),
];

#[test]
fn every_released_file_is_taken() {
    let root = checkout("tests/released");
    let listing = Sandbox::new().ok(&format!("find '{}' ! -type d -printf '%P\n'", root.display()));
    let mut left: BTreeSet<_> = listing.lines().collect();
    let releases: BTreeSet<_> =
        left.iter().filter_map(|file| Some(file.split_once('/')?.0)).collect();
    for (check, files) in CHECKS {
        let has_all =
            |release: &&&str| files.iter().all(|file| root.join(release).join(file).exists());
        let releases: Vec<_> = releases.iter().filter(has_all).collect();
        assert!(!releases.is_empty(), "no release has {files:?}");
        for release in releases {
            println!("checking {files:?} of {release}");
            let sandbox = Sandbox::new();
            for file in files {
                let path = format!("{release}/{file}");
                sandbox.write(file, fs::read(root.join(&path)).unwrap());
                left.remove(path.as_str());
            }
            check(&sandbox);
        }
    }
    assert!(left.is_empty(), "no check takes {left:?} in tests/released");
}

fn the_object_links_with_new_clones(sandbox: &Sandbox) {
    assert_has_the_records_of_scale(sandbox, "scale.o");
    assert_links_with_new_clones(sandbox, "scale.o");
}

fn the_bitcode_links_with_new_clones(sandbox: &Sandbox) {
    // Under its own name it meets the passes again. As an object, it goes straight to the linker.
    sandbox.ok("cp scale.thin.bc thin.o");
    for input in ["scale.thin.bc", "thin.o"] {
        // Exported functions keep their clones, whatever is inlined.
        assert_links_with_new_clones(
            sandbox,
            &format!("-flto=thin -fuse-ld=lld -rdynamic {input}"),
        );
    }
}

#[track_caller]
fn assert_links_with_new_clones(sandbox: &Sandbox, arguments: &str) {
    sandbox.write("main.c", include_str!("inputs/uses_scale.c"));
    sandbox.ok(&format!(
        "clang -w -Dscale=plain_scale '-D__attribute__(x)=static' -c scale.c -o plain.o
         tailor-cc -O2 main.c plain.o {arguments}"
    ));
    for (index, level) in sandbox.levels().iter().enumerate() {
        let expected = if index < 2 { "0 0\n" } else { "1 1\n" };
        assert_eq!(sandbox.ok(&format!("TAILOR_CPU={level} ./a.out")), expected, "at {level}");
    }
    assert_eq!(sandbox.ok("qemu-x86_64 -cpu qemu64 ./a.out"), "0 0\n");
    assert_has_the_records_of_scale(sandbox, "a.out");
    assert_matches(&sandbox.ok("tailor inspect a.out"), "sees_avx2: cloned because");
}

#[track_caller]
fn assert_has_the_records_of_scale(sandbox: &Sandbox, file: &str) {
    let report = sandbox.ok(&format!("TAILOR_CPU=x86-64 tailor inspect --json {file}"));
    let report: Value = serde_json::from_str(&report).unwrap();
    let symbols = sandbox.ok(&format!("llvm-nm --portability --radix=d {file}"));
    for (name, reason, targets) in [
        ("has_avx2", "it is marked target_clones", ["avx2+fma", "sse4.2", "default"]),
        ("scale", "it has a loop that vectorizes", ["x86-64-v4x", "x86-64-v3", "default"]),
    ] {
        let clones = targets.map(|target| {
            let symbol = format!("{name}.{}", target.replace(['+', '.', '-'], "_"));
            let line = symbols.lines().find(|line| line.starts_with(&symbol)).expect(&symbol);
            let size: u64 = line.rsplit(' ').next().unwrap().parse().unwrap();
            json!({ "target": target, "size": size })
        });
        let functions = report["functions"].as_array().unwrap();
        let found = functions.iter().find(|function| function["name"] == name).expect(name);
        let record = json!([found["reason"], found["clones"], found["selected"]]);
        assert_eq!(record, json!([reason, clones, "default"]), "{name} in {file}");
    }
}

fn the_ir_prints_as_it_did(sandbox: &Sandbox) {
    for arguments in ["-O2 -mcpu=x86-64 <bound.ll", "<bound.bc", "<bound.printed.ll"] {
        let printed = sandbox.ok(&format!("tailor opt -S {arguments}"));
        assert_eq!(printed, sandbox.read("bound.printed.ll"), "{arguments}");
    }
}

fn the_ir_compiles_and_runs(sandbox: &Sandbox) {
    sandbox.write("main.c", include_str!("inputs/uses_bound.c"));
    let expected = "0x1.0000000000001p+0 0x1.5555555555555p-2 0x1.5555555555556p-2 1\n";
    for input in ["bound.ll", "bound.bc", "bound.printed.ll"] {
        sandbox.ok(&format!("tailor-cc -O2 main.c {input} -lm"));
        assert_prints_at_every_level(sandbox, expected);
    }
}

fn the_pack_loads(sandbox: &Sandbox) {
    sandbox.write(
        "main.c",
        r#"#include <stdio.h>
           volatile unsigned long bits = 0x80000001000000ff;
           __attribute__((clone)) unsigned long count(void) { return count_ones(bits); }
           int main(void) { printf("%d %lu\n", HAS_PACK, count()); }"#,
    );
    sandbox.ok("tailor-cc -O2 -fextension=./pack main.c");
    assert_prints_at_every_level(sandbox, "1 10\n");
    assert_matches(
        &sandbox.ok("llvm-objdump -d --disassemble-symbols=count.x86_64_v3 a.out"),
        "popcnt",
    );
}

#[track_caller]
fn assert_prints_at_every_level(sandbox: &Sandbox, expected: &str) {
    for level in sandbox.levels() {
        assert_eq!(sandbox.ok(&format!("TAILOR_CPU={level} ./a.out")), expected, "at {level}");
    }
}
