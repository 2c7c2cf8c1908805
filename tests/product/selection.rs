//! What is cloned, for which targets, and what the user is told.

use crate::support::{Sandbox, assert_lacks, assert_matches};

const SOURCE: &str = include_str!("inputs/selection.c");

/// The suffixes of a function's versions.
fn versions(flags: &str, function: &str) -> Vec<String> {
    let symbols = Sandbox::with("selection.c", SOURCE)
        .ok(&format!("tailor-cc {flags} -c selection.c; llvm-nm -j selection.o"));
    symbols
        .lines()
        .filter_map(|symbol| symbol.strip_prefix(&format!("{function}.")))
        .map(str::to_owned)
        .collect()
}

#[test]
fn each_function_gets_the_levels_at_which_it_gains() {
    assert_eq!(versions("-O2", "scale.loop1"), ["x86_64_v3", "x86_64_v4x"]);
    assert_eq!(versions("-O2", "blend.loop1"), ["x86_64_v3", "x86_64_v4x"]);
    assert_eq!(versions("-O2", "ones"), ["default", "x86_64_v2"]);
    assert_eq!(versions("-O2", "multiply.loop1"), ["x86_64_v3", "x86_64_v4", "x86_64_v4x"]);
    for function in ["chase", "ordered_sum", "rarely"] {
        assert_eq!(versions("-O2", function), [""; 0], "{function}");
    }
}

#[test]
fn a_short_loop_of_uneven_length_is_not_interleaved() {
    let remarks = |trips: u32| {
        let source =
            format!("void f(int *v) {{ for (int i = 0; i < {trips}; i++) v[i] *= v[i]; }}");
        Sandbox::with("f.c", source)
            .ok("tailor-cc -O2 -fclone-targets=x86-64-v3 -Rpass=loop-vectorize -c f.c 2>&1")
    };
    assert_matches(&remarks(222), "width: 8, interleaved count: 1");
    assert_matches(&remarks(2222), "width: 8, interleaved count: 4");
}

#[test]
fn flags_choose_the_mode_and_the_targets() {
    for flags in [
        "-O1",
        "-Os",
        "-O2 -fno-clone",
        "-O2 -fclone=marked",
        "-O2 -fno-vectorize -fno-slp-vectorize",
        "-O2 -mno-avx",
        "-O2 -march=icelake-server",
    ] {
        assert_eq!(versions(flags, "scale"), [""; 0], "{flags}");
    }
    assert_eq!(versions("-O3 -march=x86-64-v3", "scale"), ["loop1.x86_64_v4x"]);
    assert_eq!(versions("-O2 -mno-avx512f", "scale"), ["loop1.x86_64_v3"]);
    assert_eq!(versions("-O2 -flto=thin", "ordered_sum"), [""; 0]);
    assert_eq!(versions("-O2 -fclone-targets=avx2+fma,sve2", "scale"), ["loop1.avx2_fma"]);
    assert_eq!(
        versions("-O0 -fclone=all -fclone-targets=haswell", "chase"),
        ["default", "haswell"]
    );
    assert_eq!(
        versions("-O1 -fhotspot=chase -march=x86-64-v4", "chase"),
        ["default", "x86_64_v4x"]
    );
}

#[test]
fn a_file_in_which_nothing_gains_compiles_to_clangs_own_object() {
    let sandbox = Sandbox::with(
        "plain.c",
        "int find(const char **names, const char *name) { int i = 0; while (__builtin_strcmp(names[i], name)) i++; return i; }",
    );
    sandbox
        .ok("tailor-cc -O2 -g -c plain.c -o ours.o; clang -O2 -g -c plain.c; cmp ours.o plain.o");
}

#[test]
fn a_loop_that_is_tried_in_vain_compiles_to_clangs_own_object() {
    let source = "void f(long *restrict o, const long *a, int n) {
  for (int i = 0; i < n; i++) o[a[i]] = i;
}";
    let remarks = Sandbox::with("f.c", source).ok(
        "tailor-cc -O2 -g -Rpass-missed=tailor -c f.c -o ours.o 2>&1; clang -O2 -g -c f.c; cmp ours.o f.o",
    );
    assert_matches(&remarks, "its clones gained nothing");
}

#[test]
fn inspect_lists_the_loops_under_their_function() {
    let sandbox = Sandbox::with("selection.c", SOURCE);
    let listing = sandbox.ok("tailor-cc -O2 -c selection.c; tailor inspect selection.o");
    assert_matches(
        &listing,
        r"\nscale: cloned .*\n(  .* bytes.*\n){3}  loop 1: x86-64-v3, x86-64-v4x\n",
    );
}

#[test]
fn dispatch_happens_outside_the_hot_loop() {
    let sandbox = Sandbox::with("selection.c", SOURCE);
    sandbox.ok("tailor-cc -O2 -ffunction-sections -c selection.c");
    let calls = |symbol| {
        sandbox.ok(&format!(
            "llvm-objdump -dr --disassemble-symbols={symbol} selection.o | grep R_X86_64_PLT32"
        ))
    };
    assert_matches(&calls("walk.x86_64_v2"), r"between\.x86_64_v2");
    assert_matches(&calls("between.x86_64_v2"), r"ones\.x86_64_v2");
    assert_matches(&calls("between.default"), r"ones\.default");
}

#[test]
fn a_loop_inlines_and_vectorizes_a_marked_leaf() {
    let source = "__attribute__((target_clones(\"avx2\", \"default\"))) static int leaf(int x) { return x * x; }\nvoid all(int *v, int n) { for (int i = 0; i < n; i++) v[i] = leaf(v[i]); }";
    let code = Sandbox::with("leaf.c", source).ok(
        "tailor-cc -O2 -c leaf.c; llvm-objdump -d --disassemble-symbols=all.loop1.x86_64_v3 leaf.o",
    );
    assert_matches(&code, "vpmulld.*ymm");
    assert_lacks(&code, "call");
}

#[test]
fn remarks_give_the_line_and_the_reason() {
    let remarks = Sandbox::with("selection.c", SOURCE)
        .ok("tailor-cc -O2 -c selection.c -Rpass=tailor -Rpass-missed=tailor 2>&1");
    for (function, rest) in [
        (
            "scale",
            r"is cloned for x86-64-v3, x86-64-v4x because it has a loop that vectorizes \[-Rpass=tailor\]",
        ),
        ("walk", "is cloned for x86-64-v2 because it calls 'between' in a loop"),
        (
            "chase",
            r"is not cloned because nothing in it would run faster on a better target \[-Rpass-missed=tailor\]",
        ),
        ("rarely", "is not cloned because it is cold"),
        ("simd_sum", "is not cloned because the vector width"),
    ] {
        let line =
            SOURCE.lines().position(|line| line.contains(&format!(" {function}("))).unwrap() + 1;
        // A cloned loop is reported at its own line.
        let line = line + usize::from(function == "scale");
        assert_matches(&remarks, &format!(r"selection.c:{line}:\d+: remark: '{function}' {rest}"));
    }
}

#[test]
fn hotspots_are_named_plainly_or_mangled() {
    let sandbox = Sandbox::with(
        "names.cpp",
        "namespace geo { struct Grid { int area(); }; int Grid::area() { return 1; }\ntemplate <class T, int N> T sum(T x) { return x; } template int sum<int, 2>(int); int subarea() { return 2; } }",
    );
    let cloned = |name| {
        sandbox.ok(&format!("tailor-c++ -c names.cpp '-fhotspot={name}'; llvm-nm -jC names.o | sed -n 's/ (.default)//p'"))
    };
    for name in ["area", "Grid::area", "geo::Grid::area()", "_ZN3geo4Grid4areaEv"] {
        assert_eq!(cloned(name), "geo::Grid::area()\n", "{name}");
    }
    for name in ["sum", "geo::sum<int, 2>"] {
        assert_eq!(cloned(name), "int geo::sum<int, 2>(int)\n", "{name}");
    }
}

#[test]
fn a_mark_that_cannot_be_honoured_is_reported_where_it_stands() {
    let sandbox = Sandbox::new();
    for (source, message) in [
        (
            "__attribute__((clone)) int f(int n, ...);",
            "2:16: error: 'clone' cannot be applied to a variadic function",
        ),
        ("__attribute__((clone)) int x;", "2:16: error: this attribute only applies to functions"),
        (
            "__attribute__((target_clones(\"avx3\"))) void f(void);",
            "2:16: error: unknown clone target 'avx3'; did you mean",
        ),
        (
            "__attribute__((target_clones(2))) void f(void);",
            "2:30: error: this attribute takes string literals",
        ),
        (
            "__attribute__((clone)) void f(void) { __asm__(\"here:\"); }",
            "2:29: warning: 'f' is not cloned because its inline assembly defines a symbol",
        ),
        (
            "__attribute__((clone)) void *f(void) { here: return &&here; }",
            "2:30: warning: 'f' is not cloned because it takes the address of a label",
        ),
    ] {
        sandbox.write("mark.c", format!("\n{source}\n"));
        let done = sandbox.run("tailor-cc -Werror -Wno-return-stack-address -c mark.c");
        assert_matches(&done.stderr, &format!("mark.c:{message}"));
        let is_warning = message.contains("warning");
        assert_eq!((done.status == 0, sandbox.has("mark.o")), (is_warning, is_warning));
    }
}
