//! `tailor inspect --check`.

use super::{LEAK, sandbox};
use crate::support::{Sandbox, assert_matches};

/// Each kind of file, made from `program.o`.
const KINDS: [&str; 5] = [
    "cp program.o file",
    "llvm-ar rc file program.o",
    "llvm-ar rcT file program.o",
    "tailor-cc -shared program.o -o file",
    "tailor-cc -s -fuse-ld=lld program.o -o file",
];

#[track_caller]
fn findings(sandbox: &Sandbox, line: &str) -> String {
    let done = sandbox.run(line);
    assert_eq!((done.status, done.stderr.as_str()), (1, ""), "$ {line}\n{}", done.stdout);
    done.stdout
}

#[test]
fn clones_pass_and_a_leak_does_not_in_every_kind_of_file() {
    let sandbox = sandbox();
    for layout in ["", "-ffunction-sections -mcmodel=large"] {
        sandbox.ok(&format!(
            "tailor-cc -O2 -fPIC {layout} -c program.c; llvm-objdump -d program.o | grep ymm"
        ));
        for kind in KINDS {
            let report = sandbox.ok(&format!("rm -f file; {kind}; tailor inspect --check file"));
            assert_matches(&report, "no instructions above x86-64 ");
        }
    }
    sandbox.ok(&format!("tailor-cc -O2 -fPIC {LEAK} -c program.c"));
    for kind in KINDS {
        let report =
            findings(&sandbox, &format!("rm -f file; {kind}; tailor inspect --check file"));
        assert_matches(
            &report,
            r"^(main|section .text).*`pabsd xmm7,xmm7` at 0x.*needs ssse3\)\nfile: 1 instruction above",
        );
    }
    sandbox.ok("tailor inspect --check --allow main program.o");
}

#[test]
fn the_baseline_can_be_raised() {
    let sandbox = sandbox();
    let report = findings(
        &sandbox,
        "tailor-cc -O2 -march=x86-64-v3 -c program.c; tailor inspect --check --json program.o",
    );
    assert_matches(&report, r#""function": "squares[\s\S]*"avx2""#);
    sandbox.ok("tailor inspect --check --baseline x86-64-v3 program.o");
    assert_matches(
        &sandbox.fails("tailor inspect --check --baseline v9 program.o"),
        "unknown baseline 'v9'",
    );
}

#[test]
fn other_architectures_are_checked_too() {
    let sandbox = sandbox();
    for (target, leak, shown) in [
        ("aarch64-linux-gnu", r".arch_extension sve\nptrue p0.b", "ptrue"),
        ("riscv64-linux-gnu", r".option push\n.option arch,+zbb\ncpop x0,x0\n.option pop", "cpop"),
        ("i686-linux-gnu", "pabsd %xmm7, %xmm7", "pabsd"),
    ] {
        let compile = format!("tailor-cc -O2 --target={target} -fhotspot=squares -c program.c");
        sandbox.ok(&format!("{compile}; tailor inspect --check program.o"));
        let report = findings(
            &sandbox,
            &format!("{compile} -DLEAK='\"{leak}\"'; tailor inspect --check program.o"),
        );
        assert_matches(&report, &format!("^main: `{shown}.*\nprogram.o: 1 instruction"));
    }
}

#[test]
fn damaged_and_foreign_files_are_refused() {
    let sandbox = sandbox();
    sandbox.ok("tailor-cc -O2 -c program.c; head -c 900 program.o >cut.o; clang --target=powerpc64le -c program.c -o ppc.o");
    for (file, message) in
        [("cut.o", "truncated"), ("program.c", "not an ELF"), ("ppc.o", "no levels")]
    {
        let error = sandbox.fails(&format!("tailor inspect --check {file}"));
        assert_matches(&error, &format!("{file}: .*{message}"));
    }
}

#[test]
fn a_function_with_its_own_target_passes_even_when_stripped() {
    let sandbox = sandbox();
    sandbox.ok("sed -i 's/((noinline))/((noinline, target(\"avx2\")))/' program.c
         tailor-cc -O2 -fno-clone -s program.c; llvm-objdump -d a.out | grep ymm
         tailor inspect --check a.out");
}
