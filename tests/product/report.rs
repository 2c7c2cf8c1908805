//! `tailor report`.

use crate::support::{Sandbox, assert_lacks, assert_matches};

fn project() -> Sandbox {
    let sandbox = Sandbox::with(
        "lanes.h",
        "#pragma once\n#ifdef __AVX2__\n#define LANES 8\n#else\n#define LANES 4\n#endif\n",
    );
    sandbox.write(
        "scale.c",
        "#include \"lanes.h\"
         void scale(int *v, int n) { for (int i = 0; i < n; i++) v[i] *= v[i]; }
         int ones(unsigned long *v, int n) {
           int sum = 0;
           for (int i = 0; i < n; i++) { sum += __builtin_popcountl(v[i]); __asm__(\"bswap %0\" : \"+r\"(sum)); }
           return sum;
         }",
    );
    sandbox.write("main.c", "#include \"lanes.h\"\nint main(void) { return !LANES; }");
    sandbox.write(
        "build.sh",
        "echo noise; $CC -O2 $1 -c scale.c && $CC -O2 -march=native $1 main.c scale.o -o program",
    );
    sandbox
}

#[test]
fn one_page_has_the_clones_the_misses_the_tests_and_the_native_files() {
    let sandbox = project();
    let page = sandbox.ok("tailor report --build 'sh build.sh' 2>/dev/null");
    assert_matches(&page, r"^2 files compiled; 1 function cloned, for \d+ bytes");
    assert_matches(&page, r"\d+ bytes  scale in scale.o");
    assert_matches(
        &page,
        "scale.c:5: in 'ones', because it holds inline assembly\n +cure: use an intrinsic",
    );
    assert_matches(&page, "lanes.h:2: __AVX2__, from x86-64-v3");
    assert_matches(&page, "main.c: -march=native");
    sandbox.ok("mv scale.o reported.o; CC=tailor-cc sh build.sh; for o in scale.o reported.o; do llvm-objdump -d - <$o >$o.s; done; cmp scale.o.s reported.o.s");

    let cured =
        sandbox.ok("tailor report --build 'sh build.sh \"-fclone-native -fclone-reparse\"'");
    assert_lacks(&cured, "lanes.h");
    assert_lacks(&cured, "-march=native");
}

#[test]
fn json_counts_the_bytes_that_inspect_does_and_sees_through_lto() {
    let sandbox = project();
    let json =
        |command: &str| serde_json::from_str::<serde_json::Value>(&sandbox.ok(command)).unwrap();
    let report = json("tailor report --json --build 'sh build.sh' 2>/dev/null");
    let inspected = json("tailor inspect --json scale.o");
    let clones = inspected["functions"][0]["clones"].as_array().unwrap().iter();
    let bytes: u64 =
        clones.filter(|it| it["target"] != "default").flat_map(|it| it["size"].as_u64()).sum();
    assert!(bytes > 0 && report["bytes"] == bytes, "{report}");
    let linked = json(
        "tailor report --json --build '$CC -O2 -flto -fuse-ld=lld -fPIC -shared scale.c -o s.so' 2>/dev/null",
    );
    assert_eq!(linked["cloned"][0]["file"], "s.so");
}

#[test]
fn a_build_that_fails_or_compiles_nothing_gives_no_page() {
    let sandbox = project();
    assert_eq!(sandbox.ok("tailor report --build 'exit 7' 2>/dev/null || echo $?"), "7\n");
    assert_matches(&sandbox.fails("tailor report --build true"), "compiled no C or C\\+\\+ file");
}

#[test]
fn each_library_counts_and_so_does_a_generated_source_but_not_a_probe() {
    let sandbox = project();
    sandbox.write(
        "odd.sh",
        "cp main.c probe.c; $CC -march=native probe.c -o probe; rm probe.c probe
         cp main.c made.c; $CC -march=native -c made.c; rm made.c
         $CC -march=native -march=x86-64 -c main.c
         for name in a b; do $CC -O2 -fPIC -shared scale.c -o $name.so; done",
    );
    let page = sandbox.ok("tailor report --build 'sh odd.sh'");
    assert_matches(&page, "^3 files compiled; 2 functions cloned");
    assert_matches(&page, "portable:\n  made.c: -march=native\n$");
}
