//! A few seeds of the loop generator, and that it notices faults.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::Path;

use tailor_loops::{Options, Totals};

use crate::support::{Sandbox, assert_matches};

/// Commands in the sandbox's folder come before the built ones.
fn run(sandbox: &Sandbox, seeds: RangeInclusive<u32>, loops: u32, kept: &Path) -> (Totals, String) {
    let environment = [
        ("PATH", sandbox.ok(r#"printf %s "$PWD:$PATH""#)),
        ("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR").into()),
        ("CLANG", "clang".into()),
    ];
    let options = Options {
        seeds,
        loops,
        only: None,
        jobs: 2,
        reproducers: 1,
        failures: kept.join("random-failures"),
        environment: environment.map(|(name, value)| (name.into(), OsString::from(value))).into(),
    };
    let mut log = Vec::new();
    let totals = tailor_loops::run(&options, &mut log).unwrap();
    (totals, String::from_utf8(log).unwrap())
}

#[test]
fn generated_loops_agree_on_every_architecture() {
    // AArch64 and RISC-V, and then x86-64 with a sanitizer and with a profile.
    for seeds in [2..=3, 6..=7] {
        let (totals, log) = run(&Sandbox::new(), seeds, 8, env!("CARGO_TARGET_TMPDIR").as_ref());
        assert_eq!(totals.passed, 2, "{log}");
        assert!(totals.cloned * 3 > totals.agreed, "too few loops have clones:\n{log}");
    }
}

#[test]
fn a_miscompiled_loop_is_named_and_written_out() {
    // Stands in for a compiler that gets the second loop wrong.
    let faulty = r#"#!/bin/bash
for word; do
    case $word in *.c | *.cpp) sed -i '/kernel2_entry/,/return/s/return /return 1 + (u64)/' "$word" ;; esac
done
PATH=${PATH#*:} exec "${0##*/}" "$@"
"#;
    let sandbox = Sandbox::with("tailor-cc", faulty);
    sandbox.ok("chmod +x tailor-cc; cp tailor-cc tailor-c++");
    let (totals, log) = run(&sandbox, 12..=12, 2, sandbox.path());
    assert!(!totals.succeeded() && totals.agreed == 1, "{log}");
    assert_matches(&log, r"loop 2 \(.*\): differs from clang's build");

    let replay = sandbox.ok("CLANG=clang sh random-failures/loops-12-2/run.sh");
    assert_matches(&replay, "^(2 [0-9a-f]{16}\n){3}");
}
