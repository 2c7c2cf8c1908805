//! The crate `tailor-ops` gives the same with tailor's instructions as with its own code.

use super::{OUT, future_rustc, log, package};
use crate::support::{Sandbox, assert_lacks, assert_matches, checkout};

fn user(features: &str) -> Sandbox {
    let path = checkout("crates/ops");
    let manifest =
        format!("[dependencies]\ntailor-ops = {{ path = '{}', {features} }}", path.display());
    let sandbox = package(&manifest, include_str!("inputs/ops.rs"));
    let tables = ["x86.rs", "aarch64.rs"]
        .map(|file| std::fs::read_to_string(path.join("src/cpu").join(file)).unwrap());
    let rows = regex::Regex::new(r#"(?m)^ +\w+ ("[^"]+") \["#).unwrap();
    let ask =
        |row: regex::Captures| format!("if supports!({0}) {{ {0} }} else {{ \"-\" }},", &row[1]);
    let queries: String =
        tables.iter().flat_map(|table| rows.captures_iter(table)).map(ask).collect();
    sandbox.write("src/queries.rs", format!("[{queries}].join(\" \")"));
    sandbox
}

/// What a program prints at each level, without a cap, and on other CPUs.
fn outputs(sandbox: &Sandbox, program: &str) -> Vec<String> {
    let caps = sandbox.levels().into_iter().chain(["", "typo"].map(Into::into));
    let emulated = ["qemu64", "Haswell-v4"].map(|cpu| format!("qemu-x86_64 -cpu {cpu}"));
    let runners = caps.map(|cap| format!("TAILOR_CPU={cap}")).chain(emulated);
    runners.map(|runner| sandbox.ok(&format!("{runner} {program} 2>&1 | grep -v ^qemu"))).collect()
}

#[test]
fn every_build_gives_the_same_bits_and_answers() {
    let sandbox = user("");
    log(&sandbox, "cargo build --release");
    let expected = outputs(&sandbox, "target/release/app");
    assert_matches(&expected[0], "\n128 fxsr mmx sse sse2 - ");
    let future = format!(
        "{} cargo tailor build --release -fclone-reparse -fclone-targets=avx2",
        future_rustc(&sandbox)
    );
    let builds = [
        ("cargo tailor build --release -fvector-sums", true),
        (
            "cargo tailor build --release -fclone-reparse -fclone-targets=x86-64-v4 --config profile.release.lto=true",
            true,
        ),
        (&future, false),
    ];
    for (build, has_instructions) in builds {
        log(&sandbox, build);
        assert_eq!(outputs(&sandbox, &format!("{OUT}/release/app")), expected, "{build}");
        let symbols = sandbox.ok(&format!("llvm-nm -C {OUT}/release/app"));
        assert_eq!(!symbols.contains("tailor_ops::directed"), has_instructions, "{build}");
    }
    log(&sandbox, "cargo tailor build --config profile.dev.package.tailor-ops.opt-level=3");
    assert_eq!(sandbox.ok(&format!("TAILOR_CPU=x86-64 {OUT}/debug/app 2>&1")), expected[0]);
}

#[test]
fn a_query_folds_in_a_clone_and_obeys_the_cap_without_std() {
    let sandbox = user("default-features = false");
    log(&sandbox, "cargo build --release; cargo tailor build --release -fhotspot=width");
    let code = format!(
        "llvm-objdump -dC {OUT}/release/app | awk '/^[0-9a-f]+ <app::width.*x86_64_v3/,/^$/'"
    );
    assert_matches(&sandbox.ok(&code), r">:\n.*leal\s+\(%rdi,%rdi\), %eax\n.*retq");
    let capped =
        |program: &str| sandbox.ok(&format!("TAILOR_CPU=x86-64 {program} 2>&1 >/dev/null"));
    assert_lacks(&capped(&format!("{OUT}/release/app")), "sse3");
    assert_matches(&capped("target/release/app"), "sse3");
}
