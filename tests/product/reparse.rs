//! `-fclone-reparse`: what it refuses, and what it tells build systems and users.

use crate::support::{Sandbox, assert_lacks, assert_matches};

const LANES: &str = "#ifdef __AVX2__\n#define LANES 8\n#else\n#define LANES 4\n#endif\ntypedef float pack __attribute__((vector_size(4 * LANES)));\n";

#[test]
fn levels_that_disagree_on_what_they_share_are_refused() {
    let sandbox = Sandbox::new();
    for (file, source, message) in [
        (
            "a.c",
            "float cells[LANES];",
            r"a.c:7:7: error: .*'cells' is 'float\[4\]' at the baseline but 'float\[8\]' at x86-64-v3",
        ),
        (
            "a.c",
            "static float cells[LANES]; float *get(void) { return cells; }",
            "'cells' has 32 bytes instead of 16 at x86-64-v3",
        ),
        (
            "a.c",
            "static _Alignas(4 * LANES) int cell; int *get(void) { return &cell; }",
            "'cell' is aligned to 32 bytes instead of 16",
        ),
        ("a.c", "int lanes = LANES;", "'lanes' has another initial value"),
        ("a.c", "const int lanes = LANES;", "'lanes' has another initial value"),
        ("a.c", "void scale(pack *p) { *p *= 2; }", "a.c:7:6: error: .*'scale' is '"),
        (
            "a.c",
            "struct row { pack v; }; struct grid { struct row *rows; }; void use(struct grid *); void f(void) { use(0); }",
            "'struct row', which other files reach through 'use', is 16 bytes, aligned to 16",
        ),
        (
            "a.c",
            "typedef int wide __attribute__((vector_size(32))); wide get(void) { return (wide){LANES}; }",
            "'get' passes wide vectors in other registers",
        ),
        (
            "a.cpp",
            "template <int N> struct Row {}; void fill(Row<LANES> *) {}",
            r"'fill' is 'void \(Row<4> \*\)' at the baseline but 'void \(Row<8> \*\)'",
        ),
        (
            "a.cpp",
            "struct Filter { virtual void run() {} pack state; };",
            "'Filter', which other files reach",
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
        assert_matches(&error, "without -fclone-reparse|does not compile");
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
        "#include <stdio.h>\nint sum(int *v, int n) { int s = 0; while (n--) s += v[n]; return s; }",
    );
    sandbox.ok("tailor-cc -O2 -c sum.c -o plain.o; tailor-cc -O2 -c sum.c -fclone-reparse; cmp plain.o sum.o");
    assert_lacks(&sandbox.ok("tailor-cc -O2 -c sum.c -Rpass-missed=tailor 2>&1"), "reparse");
}

#[test]
fn only_levels_with_other_text_or_wider_vectors_get_a_version() {
    let sandbox = Sandbox::with("lanes.c", format!("{LANES}int lanes(void) {{ return LANES; }}"));
    let symbols = sandbox.ok("tailor-cc -O2 -fclone-reparse -x c -c - -o lanes.o <lanes.c; llvm-nm -j lanes.o | grep lanes");
    assert_eq!(symbols, "lanes\nlanes.default\nlanes.x86_64_v3\nlanes.x86_64_v4x\n");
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
        "remark: this file has other source for x86-64-v4x, first at lanes.c:6; only -fclone-reparse",
    );
}
