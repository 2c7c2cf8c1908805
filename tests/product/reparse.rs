//! `-fclone-reparse`: what it refuses, and what it tells build systems and users.

use crate::support::{Sandbox, assert_lacks, assert_matches};

const LANES: &str = "#ifdef __AVX2__\n#define LANES 8\n#else\n#define LANES 4\n#endif\ntypedef float pack __attribute__((vector_size(4 * LANES)));\n";

#[test]
fn levels_that_disagree_on_what_they_share_are_refused() {
    let sandbox = Sandbox::new();
    for (file, source, message) in [
        (
            "a.c",
            "int f4(void) { return 4; } int f8(void) { return 8; }\n#if LANES == 4\n#define BEST \"f4\"\n#else\n#define BEST \"f8\"\n#endif\nint f(void) __attribute__((alias(BEST)));",
            "'f' is an alias of 'f8' only at x86-64-v3",
        ),
        (
            "a.c",
            "static const int table __attribute__((used)) = LANES; void f(void) { __asm__(\"cmpl $0, table(%rip)\"); }",
            "'table' differs at x86-64-v3, and assembly names it",
        ),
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

#[test]
fn what_other_files_may_get_wrong_has_a_warning() {
    let sandbox = Sandbox::new();
    let wide = "typedef float wide __attribute__((vector_size(32))); struct one { wide v; };";
    for (source, message) in [
        (
            "wide twice(wide);\n#if LANES == 8\nstatic wide x;\n#define X twice(x)[0]\n#else\n#define X 0\n#endif\nint f(void) { return X; }",
            "a.c:8:6: warning: .*'twice' passes a wide vector",
        ),
        (
            "void call(struct one (*)(void));\nvoid f(void) { call(0); }",
            "a.c:8:6: warning: .*'call' passes a wide vector",
        ),
        (
            "#if LANES == 8\nvoid f(void) {}\n#endif",
            "warning: a.c: .*'f' is defined only from x86-64-v3 up",
        ),
    ] {
        sandbox.write("a.c", format!("{LANES}{wide}\n{source}\n"));
        assert_matches(&sandbox.ok("tailor-cc -O2 -Werror -fclone-reparse -c a.c 2>&1"), message);
    }
}

#[test]
fn a_modules_interface_has_one_layout() {
    let sandbox = Sandbox::with(
        "m.cppm",
        format!("export module m;\n{LANES}export int lanes() {{ return LANES; }}"),
    );
    let compile = "tailor-c++ -std=c++20 -O2 -fclone-reparse m.cppm";
    let whole = sandbox.ok(&format!("{compile} -c -fmodule-output 2>&1; tailor inspect m.o"));
    assert_matches(
        &whole,
        "(?s)m.cppm:2:8: warning: .*importers see only the baseline's.*: cloned",
    );
    assert_matches(
        &sandbox.ok(&format!("{compile} --precompile 2>&1")),
        "and with --precompile so does its object",
    );
    sandbox.write(
        "m.cppm",
        format!(
            "export module m;\n{LANES}export struct Row {{ pack v; }}; export void fill(Row *) {{}}"
        ),
    );
    assert_matches(
        &sandbox.fails(&format!("{compile} -c")),
        "m.cppm:8:.*error: .*'Row' has 'v' of type",
    );
}
