//! `-fclone-reparse`: what it refuses, and what it tells build systems and users.

use crate::support::{Sandbox, assert_lacks, assert_matches};

const LANES: &str = "#ifdef __AVX2__\n#define LANES 8\n#else\n#define LANES 4\n#endif\ntypedef float pack __attribute__((vector_size(4 * LANES)));\n";

#[test]
fn levels_that_disagree_on_what_they_share_are_refused() {
    let sandbox = Sandbox::new();
    for (file, source, message) in [
        ("a.c", "int lanes = LANES;", "'lanes' has another initial value"),
        ("a.c", "const int lanes = LANES;", "'lanes' has another initial value"),
        (
            "a.c",
            "typedef int wide __attribute__((vector_size(32))); wide get(void) { return (wide){LANES}; }",
            "a.c:7:.*'get' takes its parameters or gives its result in other registers",
        ),
        (
            "a.cpp",
            "inline float *cells() { static float all[LANES]; return all; } auto *use() { return cells(); }",
            r"a.cpp:7:38: error: .*every file shares 'cells\(\)::all', but it has the type 'float\[8\]' at x86-64-v3",
        ),
        (
            "a.c",
            "static int seen[LANES]; int get(void) { return seen[1]++; }
#if LANES == 4
int narrow(void) { return seen[0]++; }
#endif",
            "'seen' differs by level, but 'narrow' may use a lower level's on any CPU",
        ),
        (
            "a.c",
            "#if LANES == 8
static void start(void) {}
__attribute__((used, section(\".init_array\"))) static void (*hook)(void) = start;
#endif",
            "'hook' would be in the section '.init_array' on every CPU",
        ),
        (
            "a.c",
            "_Static_assert(LANES == 4, \"narrow\");",
            "does not compile for x86-64-v3:\na.c:7:16: error: static assertion",
        ),
    ] {
        sandbox.write(file, format!("{LANES}{source}\n"));
        let error = sandbox.fails(&format!("tailor-cc -O2 -fclone-reparse -c {file}"));
        assert_matches(&error, message);
        assert_matches(&error, "with -fno-clone-reparse|does not compile");
        assert!(!sandbox.has("a.o"));
    }
    assert_matches(
        &sandbox.fails("tailor-cc -fclone-reparse -save-temps -c a.c"),
        "cannot be combined with -save-temps",
    );
}

#[test]
fn a_file_that_reads_the_same_at_every_level_is_cloned_as_usual() {
    let sandbox = Sandbox::with(
        "sum.c",
        "#include <immintrin.h>\nvoid sum(float *v, int n) { while (n--) v[n] += v[n] * 3; }",
    );
    sandbox.ok("tailor-cc -O2 -c sum.c -o plain.o; tailor-cc -O2 -c sum.c -fclone-reparse; cmp plain.o sum.o");
    assert_lacks(&sandbox.ok("tailor-cc -O2 -c sum.c -Rpass-missed=tailor 2>&1"), "reparse");
}

#[test]
fn only_levels_with_other_code_get_a_version() {
    let sandbox = Sandbox::with("lanes.c", format!("{LANES}int lanes(void) {{ return LANES; }}"));
    let symbols = sandbox.ok("tailor-cc -O2 -fclone-reparse -x c -c - -o lanes.o <lanes.c; llvm-nm -j lanes.o | grep lanes");
    assert_eq!(symbols, "lanes\nlanes.default\nlanes.x86_64_v3\n");
}

#[test]
fn dependency_files_list_the_headers_of_every_level() {
    let sandbox = Sandbox::with(
        "main.c",
        "#include <stddef.h>\n#ifdef __AVX512F__\n#include \"wide path.h\"\n#include <stdio.h>\n#else\n#include \"narrow.h\"\n#endif\nint get(void) { return WIDTH; }\n",
    );
    sandbox.write("wide path.h", "#define WIDTH 16\n");
    sandbox.write("narrow.h", "#define WIDTH 4\n");
    let rule = sandbox.ok("tailor-cc -fclone-reparse -MMD -c main.c; cat main.d");
    assert_eq!(rule, "main.o: main.c narrow.h wide\\ path.h\n");
    assert_matches(&sandbox.ok("tailor-cc -fclone-reparse -MD -c main.c; cat main.d"), "stdio.h");
}

#[test]
fn a_missed_remark_points_at_source_that_only_the_flag_reaches() {
    let sandbox = Sandbox::with("lanes.c", LANES);
    let remarks = sandbox.ok("tailor-cc -O2 -c lanes.c -Rpass-missed=tailor 2>&1");
    assert_matches(
        &remarks,
        "lanes.c:1:8: remark: this test of '__AVX2__' comes out otherwise at x86-64-v3; only -fclone-reparse",
    );
}
