//! `tailor verify`.

use serde_json::Value;

use super::{LEAK, sandbox};
use crate::support::{Sandbox, assert_lacks, assert_matches};

/// The report of a run that must find a difference.
#[track_caller]
fn differs(sandbox: &Sandbox, line: &str) -> String {
    let done = sandbox.run(line);
    assert_eq!(done.status, 1, "$ {line}\n{}{}", done.stdout, done.stderr);
    done.stdout
}

/// Verifies a shell line, in which `wrong` succeeds at x86-64-v2 alone.
fn shell(flags: &str, line: &str) -> String {
    format!(
        "tailor verify --no-qemu {flags} -- sh -c 'wrong() {{ [ \"$TAILOR_CPU\" = x86-64-v2 ]; }}; {line}'"
    )
}

#[test]
fn a_sound_program_agrees_everywhere_and_is_timed() {
    let sandbox = sandbox();
    sandbox.ok("tailor-cc -O2 program.c");
    let text = sandbox.ok("tailor verify --json --bench --rounds 3 -- ./a.out");
    let report: Value = serde_json::from_str(&text).unwrap();
    let rows = report["levels"].as_array().unwrap();
    let names: Vec<_> = rows.iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
    assert_eq!(
        names,
        [sandbox.levels(), vec!["uncapped".into(), "oldest CPU (qemu)".into()]].concat()
    );
    assert!(report["agree"] == true && rows[1]["runs"] == 3 && rows[1]["seconds"].is_f64());
    let table = sandbox.ok("tailor verify --no-qemu --bench ./a.out");
    assert_matches(&table, r"not run: --no-qemu[\s\S]*x86-64 +[\d.]+ ms +1\.00x +5\n");
}

#[test]
fn levels_that_the_cpu_lacks_are_named() {
    let report =
        Sandbox::new().ok("qemu-x86_64 -cpu Nehalem $(command -v tailor) verify --no-qemu true");
    assert_matches(&report, r"x86-64-v2 +same[\s\S]*x86-64-v3 +not run: this CPU lacks .*avx2");
}

#[test]
fn a_leaked_instruction_is_caught_even_behind_a_script() {
    let sandbox = sandbox();
    sandbox.ok(&format!("tailor-cc -O2 {LEAK} program.c"));
    sandbox.write("suite", "#!/bin/sh\n./a.out\n");
    let direct = differs(&sandbox, "tailor verify -- ./a.out");
    assert_matches(&direct, r"qemu\) +DIFFERS in status.*\n.*exit status 0\n.*SIGILL");
    let scripted = differs(&sandbox, "chmod +x suite; tailor verify -- ./suite");
    assert_matches(&scripted, r"qemu\) +DIFFERS in status +\(emulated: a.out\)");
    sandbox.ok("tailor verify --qemu-cpu Nehalem -- sh -c ./suite");
    sandbox.write("suite", "#!/bin/sh\nls\n");
    assert_matches(
        &sandbox.ok("tailor verify ./suite"),
        r"qemu\) +not run: the command started only",
    );
}

#[test]
fn a_system_program_is_emulated_if_it_loads_code_under_test() {
    let sandbox = Sandbox::with(
        "early.c",
        r#"__attribute__((constructor)) void leak(void) { __asm__("pshufb %xmm0, %xmm0"); }"#,
    );
    sandbox.write("Makefile", "check:\n\t@bash -c 'enable -f ./early.so nothing 2>&-; true'\n");
    let report = differs(&sandbox, "tailor-cc -shared early.c -o early.so; tailor verify make");
    assert_matches(&report, r"qemu\) +DIFFERS in status +\(emulated: bash\)");
    let report = sandbox.ok("tailor verify --qemu-cpu Nehalem make");
    assert_matches(&report, r"qemu\) +same +\(emulated: bash\)");
}

#[test]
fn what_escapes_qemu_is_no_agreement() {
    let sandbox = Sandbox::with("a.c", "int main(void) { return 0; }");
    sandbox.ok("tailor-cc a.c; tailor-cc -static a.c -o whole; tailor-cc -fsanitize=address a.c -o checked");
    for (line, reason) in [
        ("./a.out; ./whole", "qemu cannot follow.*: whole"),
        ("./a.out; ASAN_OPTIONS=detect_leaks=0 ./checked", "qemu cannot follow.*: checked"),
        ("./a.out; env -i ./a.out", "qemu cannot follow.*: a.out"),
        ("ls; true", "the command started only the system's"),
    ] {
        let report = sandbox.ok(&format!("tailor verify --levels x86-64 -- sh -c '{line}'"));
        assert_matches(&report, &format!(r"qemu\) +not run: {reason}"));
    }
}

#[test]
fn input_and_output_may_be_larger_than_memory() {
    let sandbox = Sandbox::new();
    // One line, which ends in a word that varies.
    let line = shell("--levels x86-64,x86-64-v2 -o out", "tee out; echo \" $$\"");
    let report = sandbox.ok(&format!("head -c 70M /dev/zero | (ulimit -v 60000; {line})"));
    assert_matches(&report, r"x86-64-v2 +same[\s\S]*varies.*standard output");
}

#[test]
fn a_foreign_program_runs_at_its_own_levels() {
    let sandbox = sandbox();
    let report = sandbox.ok(
        "tailor-cc -O2 --target=aarch64-linux-gnu -fuse-ld=lld program.c; tailor verify ./a.out",
    );
    assert_matches(&report, r"aarch64-sve2 +same[\s\S]*qemu\) +same");
}

#[test]
fn the_first_difference_is_shown() {
    let sandbox = Sandbox::new();
    for (flags, line, shown) in [
        ("", "echo a; wrong && echo c || echo b", r#"standard output, line 2\n.*"b\\n"\n.*"c\\n""#),
        ("", "wrong && echo a >&2; true", r"standard error, line 1\n.*\(the end\)"),
        ("", "! wrong", "status\n.*status 0\n.*status 1"),
        ("", "wrong && s=8 || s=7; echo $s in $$", "standard output, line 1"),
        ("-o out", "wrong && echo c >out || echo b >out", "file out, line 1"),
        ("-o out", "wrong || echo b >out", "file out\n.*written\n.*not written"),
        ("--timeout 3", "wrong && sleep 99; true", "status\n.*\n.*timed out"),
    ] {
        let report = differs(&sandbox, &shell(flags, line));
        assert_matches(&report, &format!("x86-64-v2 +DIFFERS in {shown}"));
        assert_matches(&report, "Results differ from x86-64 at: x86-64-v2\n");
    }
}

#[test]
fn what_varies_at_one_level_is_not_blamed() {
    let sandbox = Sandbox::new();
    // The second is steady for a few runs, as a clock's seconds are.
    for line in ["echo $$", "echo >>runs; echo $(($(wc -l <runs) / 4))"] {
        let report = sandbox.ok(&shell("", line));
        assert_matches(&report, "varies between runs at one level: standard output, line 1");
        assert_lacks(&report, "DIFFERS");
    }
}

#[test]
fn every_run_gets_the_same_input() {
    let sandbox = Sandbox::with("state", "1\n");
    let counts = shell("", "[ $(wc -l) = 50000 ]");
    sandbox.ok(&format!("seq 50000 | {counts}; seq 50000 >lines; {counts} <lines"));
    sandbox.ok(&format!("{} < <(yes)", shell("", "[ $(head -n 1) = y ]")));
    assert_lacks(&sandbox.ok(&shell("-o state", "echo 2 >>state")), "varies");
    assert_eq!(sandbox.read("state"), "1\n2\n");
}

#[test]
fn a_suite_that_fails_everywhere_keeps_its_status() {
    let done = Sandbox::new().run(&shell("", "exit 7"));
    assert_eq!(done.status, 7);
    assert_matches(&done.stdout, "agree, but the command fails: exit status 7");
}

#[test]
fn an_interrupt_ends_the_command_and_leaves_nothing() {
    let sandbox = Sandbox::new();
    let status = sandbox.ok("mkdir tmp; mkfifo started
         TMPDIR=$PWD/tmp tailor verify -- sh -c 'echo $$ >started; exec sleep 99' &
         read -r child <started; kill $!; wait $! || echo $?; ls tmp; [ ! -e /proc/$child ]");
    assert_eq!(status, "143\n");
}

#[test]
fn bad_requests_are_errors() {
    let sandbox = Sandbox::with("plain", "text");
    for (arguments, message) in [
        ("./missing", "cannot find ./missing"),
        ("--no-qemu ./plain", "cannot run ./plain: Permission denied"),
        ("--levels x86-64-v33 true", "unknown level 'x86-64-v33'.*did you mean"),
        ("--no-qemu -o out true", "the command did not write out"),
        ("--no-qemu -o plain true", "the command did not write plain"),
        ("--no-qemu -o . true", "not a regular file"),
        ("--qemu-cpu abacus true", "cannot run the CPU model 'abacus'"),
    ] {
        assert_matches(&sandbox.fails(&format!("tailor verify {arguments}")), message);
    }
    assert_eq!(sandbox.read("plain"), "text");
}

#[test]
fn a_tolerance_covers_numbers_alone() {
    let sandbox = Sandbox::new();
    let prints = |flags: &str, text: &str| {
        shell(flags, &format!("if wrong; then echo {text}; else echo x=1.000e3,y=2; fi"))
    };
    sandbox.ok(&prints("--tolerance 1e-3", "x=1000.5,y=2"));
    for text in ["x=1002,y=2", "z=1000.5,y=2", "x=nan,y=2", "x=1.000e3"] {
        differs(&sandbox, &prints("--tolerance 1e-3", text));
    }
    differs(&sandbox, &prints("", "x=1000.5,y=2"));
    assert_matches(&sandbox.fails(&prints("--tolerance -1", "")), "--tolerance");
}

#[test]
fn statuses_can_be_compared_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok(&shell("--status-only", "echo $TAILOR_CPU; echo $TAILOR_CPU >&2"));
    differs(&sandbox, &shell("--status-only", "! wrong"));
}

#[test]
fn each_target_that_has_a_clone_is_run() {
    let sandbox = Sandbox::with(
        "asks.c",
        r#"[[gnu::clone]] int main(void) { return __builtin_cpu_supports("aes") && !__builtin_cpu_supports("pclmul"); }"#,
    );
    sandbox.ok(
        "tailor-cc -O2 -fclone-targets=x86-64-v2+aes,x86-64-v2+pclmul,x86-64-v3+avxvnni asks.c",
    );
    let report = differs(
        &sandbox,
        "qemu-x86_64 -cpu Westmere $(command -v tailor) verify --no-qemu ./a.out",
    );
    assert_matches(&report, r"x86-64-v2\+aes +.*status");
    assert_matches(&report, r"x86-64-v2\+pclmul +same");
    assert_matches(&report, r"x86-64-v3\+avxvnni +not run: this CPU lacks .*avxvnni");
    assert_matches(
        &sandbox.fails("tailor verify --levels x86-64+avxvni true"),
        "did you mean 'avxvnni'",
    );
}

#[test]
fn another_architectures_targets_run_under_qemu() {
    let sandbox = Sandbox::with(
        "asks.c",
        r#"[[gnu::clone]] int main(void) { return __builtin_cpu_supports("i8mm") && !__builtin_cpu_supports("sve"); }"#,
    );
    sandbox.ok("tailor-cc --target=aarch64-linux-gnu -static -O2 -fclone-targets=aarch64-dotprod+i8mm+bf16 asks.c");
    let report = differs(&sandbox, "tailor verify ./a.out");
    assert_matches(&report, r"aarch64-dotprod\+i8mm\+bf16 DIFFERS in .*status");
}
