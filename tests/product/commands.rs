//! `tailor cpu`, `doctor` and `inspect`.

use serde_json::{Value, json};

use crate::kernel;
use crate::support::{Sandbox, assert_lacks, assert_matches};

fn inspect(sandbox: &Sandbox, prefix: &str, file: &str) -> Vec<Value> {
    let report: Value =
        serde_json::from_str(&sandbox.ok(&format!("{prefix} tailor inspect --json {file}")))
            .unwrap();
    report["functions"].as_array().unwrap().clone()
}

#[test]
fn inspect_reads_every_kind_of_file_and_gives_the_linkers_sizes() {
    let sandbox = kernel::sandbox();
    sandbox.ok(
        "tailor-cc -O2 -fPIC -c kernel.c; tailor-cc kernel.o; tailor-cc -shared kernel.o -o lib.so
         ar rc lib.a kernel.o; ar rcT thin.a kernel.o; llvm-strip a.out -o stripped",
    );
    let sizes = sandbox.ok("llvm-nm -P -t d kernel.o");
    for file in ["kernel.o", "a.out", "lib.so", "lib.a", "thin.a", "stripped"] {
        let functions = inspect(&sandbox, "TAILOR_CPU=x86-64", file);
        let level = functions.iter().find(|function| function["name"] == "level").unwrap();
        assert_eq!(
            (&level["reason"], &level["selected"]),
            (&json!("it is marked clone"), &json!("default")),
            "{file}"
        );
        let clones = level["clones"].as_array().unwrap();
        let targets: Vec<_> =
            clones.iter().map(|clone| clone["target"].as_str().unwrap()).collect();
        assert_eq!(targets, ["x86-64-v4x", "x86-64-v4", "x86-64-v3", "x86-64-v2", "default"]);
        for (clone, target) in clones.iter().zip(targets) {
            assert_matches(
                &sizes,
                &format!(r"level\.{} t \d+ {}\n", target.replace('-', "_"), clone["size"]),
            );
        }
    }
    let top = sandbox.levels().pop().unwrap().replace("x86-64\n", "default");
    assert_matches(
        &sandbox.ok("tailor inspect a.out"),
        &format!(
            r"level: cloned because it is marked clone\n(  .*\n)*  ({top}|default) +\d+ bytes  <- this CPU"
        ),
    );
}

#[test]
fn inspect_lists_only_what_the_linker_kept() {
    let sandbox = Sandbox::with(
        "a.cpp",
        "[[gnu::clone]] inline int shared() { return 0; }\n[[gnu::clone]] int UNUSED() { return 1; }\nint USER() { return shared(); }",
    );
    sandbox.ok("tailor-c++ -O2 -ffunction-sections -c a.cpp -DUNUSED=one -DUSER=main -o one.o
         tailor-c++ -O2 -ffunction-sections -c a.cpp -DUNUSED=two -DUSER=other -o two.o");
    for linker in ["bfd", "lld"] {
        sandbox.ok(&format!("clang++ -fuse-ld={linker} -Wl,--gc-sections one.o two.o"));
        let names: Vec<_> = inspect(&sandbox, "", "a.out")
            .iter()
            .map(|function| function["name"].clone())
            .collect();
        assert_eq!(names, ["shared()"], "{linker}");
        sandbox.ok(&format!("clang++ -fuse-ld={linker} one.o two.o"));
        assert_eq!(sandbox.ok("llvm-nm a.out | grep -c 'shared.*v3'"), "1\n");
    }
}

#[test]
fn inspect_refuses_what_it_cannot_read() {
    let sandbox = kernel::sandbox();
    sandbox.ok("tailor-cc -O2 -c kernel.c; head -c 900 kernel.o >cut.o; ar rc lib.a kernel.o; head -c 2000 lib.a >cut.a; touch empty; tailor-cc -c -flto kernel.c -o lto.o");
    for (file, cause) in [
        ("kernel.c", "not an ELF file"),
        ("empty", "not an ELF file"),
        ("cut.o", "truncated"),
        ("cut.a", "truncated"),
        ("lto.o", "bitcode"),
        ("absent", "No such file"),
    ] {
        assert_matches(
            &sandbox.fails(&format!("tailor inspect {file}")),
            &format!("^tailor: error: {file}: .*{cause}"),
        );
    }
    assert_eq!(sandbox.ok("tailor inspect /bin/true"), "/bin/true: no cloned functions\n");
}

#[test]
fn cpu_shows_the_cap() {
    let sandbox = Sandbox::new();
    assert_matches(
        &sandbox.ok("TAILOR_CPU=x86-64 tailor cpu"),
        "^x86-64\nTAILOR_CPU=x86-64 caps this CPU",
    );
    assert_matches(
        &sandbox.ok("TAILOR_CPU=v3 tailor cpu"),
        "^x86-64\nTAILOR_CPU=v3 names no level",
    );
    assert_matches(&sandbox.fails("tailor cpus"), "similar subcommand");
}

#[test]
fn doctor_passes_here() {
    let report = Sandbox::new().ok("tailor doctor");
    assert_matches(&report, "ok +C\\+\\+ +a cloned function builds and runs");
    assert_lacks(&report, "FAILED|warning");
}
