//! Cloning by profile, and `tailor profile`.

use crate::support::{Sandbox, assert_lacks, assert_matches};

fn sandbox() -> Sandbox {
    Sandbox::with("trained.c", include_str!("inputs/trained.c"))
}

#[track_caller]
fn assert_only_hot_code_is_cloned(sandbox: &Sandbox, program: &str) {
    let cloned =
        sandbox.ok(&format!("tailor inspect {program} | sed -n 's/: cloned because.*//p'"));
    assert_eq!(cloned, "hot\nmarked\n");
    for function in ["hot.loop1", "marked"] {
        let code = sandbox
            .ok(&format!("llvm-objdump -d --disassemble-symbols={function}.x86_64_v3 {program}"));
        assert_matches(&code, "ymm");
    }
}

#[test]
fn an_instrumented_profile_from_the_baseline_serves_every_level() {
    let sandbox = sandbox();
    for (generate, apply) in [
        ("-fprofile-generate", "-fprofile-use"),
        ("-fprofile-instr-generate", "-fprofile-instr-use"),
    ] {
        sandbox.ok(&format!(
            "tailor-cc -O2 {generate} trained.c; LLVM_PROFILE_FILE=raw TAILOR_CPU=x86-64 ./a.out
             llvm-profdata merge raw -o counts; tailor-cc -O2 -Werror {apply}=counts trained.c"
        ));
        assert_only_hot_code_is_cloned(&sandbox, "a.out");
        let ir = sandbox.ok(&format!("tailor-cc -O2 {apply}=counts -S -emit-llvm trained.c -o -"));
        assert_lacks(&ir, r#""function_entry_count", i64 0"#);
    }
}

#[test]
fn a_sampled_profile_decides_too() {
    let sandbox = sandbox();
    sandbox.write("samples", "hot:200000:30\n 0: 30\n 1: 100000\n 2: 100000\nmarked:200000:30\n 0: 30\n 1: 100000\n 2: 100000\ntepid:20:1\n 0: 1\n 1: 10\n 2: 10\n");
    sandbox.ok("tailor-cc -O2 -gline-tables-only -fprofile-sample-use=samples trained.c");
    assert_only_hot_code_is_cloned(&sandbox, "a.out");
}

#[test]
fn a_stale_profile_warns_and_a_corrupt_one_is_an_error() {
    let sandbox = sandbox();
    sandbox.ok("tailor profile --build '$CC -O2 trained.c' --train ./a.out; sed -i 's/cells.i. = cells.i. . 3 + 1/if (cells[i] != 9) puts(\"\")/' trained.c");
    assert_matches(
        &sandbox.ok("tailor-cc -O2 -c -fprofile-use=tailor.profdata trained.c 2>&1"),
        "warning: .*trained.c.*hash mismatch.* hot",
    );
    sandbox.ok("rm trained.o; head -c 100 tailor.profdata >cut.profdata");
    assert_matches(
        &sandbox.fails("tailor-cc -O2 -c -fprofile-use=cut.profdata trained.c"),
        "error: .*cut.profdata",
    );
    assert!(!sandbox.has("trained.o"));
}

#[test]
fn tailor_profile_drives_make_through_both_builds() {
    let sandbox = sandbox();
    sandbox.write("Makefile", "CFLAGS = -O2\ntrained: trained.o\n");
    let expected = sandbox.ok("clang trained.c && ./a.out");
    sandbox.ok("tailor profile --build make --train ./trained");
    assert_only_hot_code_is_cloned(&sandbox, "trained");
    assert_eq!(sandbox.ok("./trained; ls *.profraw 2>/dev/null || true"), expected);

    assert_matches(
        &sandbox.fails("tailor profile --build make --train ./trained"),
        "wrote no profile\n.*--clean",
    );
    let failed = sandbox.run("tailor profile --clean 'rm trained.o' --build make --train 'exit 7'");
    assert_eq!(failed.status, 7);
    assert!(!sandbox.has("trained"), "the build with counters is not left behind");
}
