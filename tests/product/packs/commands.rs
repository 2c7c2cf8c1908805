//! `tailor ext`, and the tutorial.

use crate::support::{Sandbox, assert_matches, checkout};

#[test]
fn list_shows_each_builtin_with_its_lowerings() {
    let listing = Sandbox::new().ok("tailor ext list");
    assert_matches(&listing, r"(?s)^bits 1.*\nclmul 1.*cl_riscv_clmul.*\ncrc32c 1");
    assert_matches(
        &listing,
        r"long clmulr\(long, long\): riscv64\+zbc, x86-64\+pclmul, aarch64\+aes, fallback",
    );
}

#[test]
fn every_built_in_lowering_agrees_with_its_fallback() {
    let sandbox = Sandbox::new();
    let listing = sandbox.ok("tailor ext list");
    let lowerings: usize =
        ["x86-64+", "aarch64+", "riscv64+"].iter().map(|arch| listing.matches(arch).count()).sum();
    // Loaded from their folders, they also go through the checks that built-in packs skip.
    let report =
        sandbox.ok(&format!("tailor ext check --rounds 2000 '{}'/*", checkout("packs").display()));
    assert_matches(&report, &format!("\n{lowerings} agree .* 0 not compared, 0 failed\n$"));
}

#[test]
fn new_overwrites_nothing() {
    let sandbox = Sandbox::with("old/pack.toml", "mine");
    assert_matches(&sandbox.fails("tailor ext new old"), "old exists already");
    assert_eq!(sandbox.read("old/pack.toml"), "mine");
    assert_matches(
        &sandbox.ok("tailor ext new 'a b/my pack'; tailor ext list 'a b/my pack'"),
        "HAS_MY_PACK",
    );
}

#[test]
fn check_finds_faults_under_emulation_and_says_what_it_could_not_compare() {
    let sandbox = Sandbox::new();
    sandbox.ok(r#"tailor ext new p; sed -i '/x86-64/d; /aarch64/d; s/llvm.ctpop/llvm.riscv.orc.b/' p/pack.toml"#);
    let done = sandbox.run("tailor ext check p");
    assert_eq!(done.status, 1);
    assert_matches(
        &done.stdout,
        r"riscv64\+zbb: FAILED: p/pack.toml:\d+:3: count_ones\(0x\w+\) is 0x\w+, but",
    );

    let report = sandbox.ok("sed -i /^fallback/d p/pack.toml; tailor ext check p");
    assert_matches(
        &report,
        "compiles; not compared: there is no fallback\n0 agree .* 1 not compared",
    );

    let done = sandbox.run("echo > p/builtins.h; tailor ext check p");
    assert_eq!(done.status, 1);
    assert_matches(&done.stdout, r"p/pack.toml:9:\d+: error: .*undeclared function 'count_ones'");
}

#[test]
fn a_lowering_that_does_not_fit_is_told_why() {
    for (edit, cause) in [
        (
            "sed -i s/ctpop/ctlz/ p/pack.toml",
            r"more arguments, which 'constants' can give, as in \[false\]",
        ),
        ("sed -i s/ctpop/sqrt/ p/pack.toml", "it has no overload for these types"),
        ("echo 'float4 v;' >> p/portable.c", r#"compiled on its own.*#include "builtins.h""#),
    ] {
        let error = Sandbox::with("a.c", "long f(unsigned long x) { return count_ones(x); }")
            .fails(&format!("tailor ext new p; {edit}; tailor-cc -O2 -fextension=./p -c a.c"));
        assert_matches(&error, cause);
    }
}

/// Runs each `sh` block. The lines of a `text` block must be among the last one's output, in
/// order, with `...` for anything.
#[test]
fn the_tutorial_works_as_written() {
    let page = std::fs::read_to_string(checkout("docs/pack-tutorial.md")).unwrap();
    let (sandbox, mut output, mut checks) = (Sandbox::new(), String::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", script) => output = sandbox.ok(script),
            ("text", lines) => {
                let line = |line| regex::escape(line).replace(r"\.\.\.", ".*");
                let lines: Vec<_> = lines.lines().map(line).collect();
                assert_matches(&output, &lines.join(r"\n(?s:.*)"));
                checks += 1;
            }
            (other, _) => panic!("a block of kind '{other}'"),
        }
    }
    assert!(checks > 0);
}
