//! Every level computes the baseline's results.

use std::fmt::Write;

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::{Sandbox, assert_matches, checkout};

/// Fails unless each build prints what `expected` does, at every level and on the oldest CPU.
#[track_caller]
fn assert_same_everywhere(sandbox: &Sandbox, program: &str, expected: &str) {
    let capped = sandbox.levels().into_iter().map(|level| format!("TAILOR_CPU={level}"));
    for runner in capped.chain(["qemu-x86_64 -cpu qemu64".to_owned()]) {
        assert_eq!(sandbox.ok(&format!("{runner} {program}")), expected, "under {runner}");
    }
}

/// An expression over `a[i]` and `b[i]` that has no undefined behaviour.
fn expression(is_float: bool) -> impl Strategy<Value = String> {
    let (leaves, forms): (&[&str], &[&str]) = if is_float {
        (
            &["a[i]", "b[i]", "a[i + 1]", "(T)0.1", "(T)i"],
            &[
                "(X + Y)",
                "(X - Y)",
                "(X * Y + b[i])",
                "(a[i] - X * Y)",
                "(X / Y)",
                "(X < Y ? a[i] : -b[i])",
                "(T)floor(X * Y)",
                "(T)round(X + Y)",
                "(T)sqrt(fabs(X * Y))",
                "(T)fma(X, Y, 1)",
                "(T)(float)(X * Y)",
            ],
        )
    } else {
        (
            &["a[i]", "b[i]", "a[i + 1]", "(T)77", "(T)i"],
            &[
                "(T)(X + Y)",
                "(T)(1u * X * Y)",
                "(T)(X ^ Y)",
                "(T)(X >> (Y & 7))",
                "(T)(X / 7 - Y)",
                "(X < Y ? a[i] : b[i])",
                "(T)__builtin_popcountll(X & Y)",
                "(T)__builtin_clzll(X | Y | 1)",
            ],
        )
    };
    prop::sample::select(leaves).prop_map(str::to_owned).prop_recursive(3, 8, 2, move |inner| {
        (prop::sample::select(forms), inner.clone(), inner)
            .prop_map(|(form, x, y)| form.replace('X', &x).replace('Y', &y))
    })
}

#[test]
fn random_loops_give_the_results_of_unoptimized_clang() {
    let mut runner = TestRunner::deterministic();
    let mut source = include_str!("inputs/random_loops.h").to_owned();
    let mut calls = String::new();
    let types =
        ["float", "double", "uint8_t", "uint16_t", "uint32_t", "uint64_t", "float", "double"];
    for (index, ty) in types.iter().cycle().take(32).enumerate() {
        let body = expression(!ty.starts_with('u')).new_tree(&mut runner).unwrap().current();
        let statement =
            ["out[i] =", "out[i] +=", "*out +=", "if (a[i] > b[i]) out[i] ="][index / 8];
        writeln!(source, "#define T {ty}\nLOOP(loop{index}, {statement} {body})\n#undef T")
            .unwrap();
        write!(calls, "run_loop{index}();").unwrap();
    }
    let sandbox = Sandbox::with("loops.c", format!("{source}int main(void) {{ {calls} }}\n"));
    let expected = sandbox.ok("clang -O0 loops.c -lm && ./a.out");
    for flags in ["-O2", "-O3 -fclone=all -fno-math-errno"] {
        sandbox.ok(&format!("tailor-cc {flags} loops.c -lm"));
        assert_matches(&sandbox.ok("tailor inspect a.out"), r"\d\d cloned functions");
        assert_same_everywhere(&sandbox, "./a.out", &expected);
    }
}

#[test]
fn results_that_could_follow_the_vector_width_do_not() {
    let sandbox = Sandbox::with("widths.c", include_str!("inputs/widths.c"));
    for flags in ["", "-fclone=all", "-DMARK='__attribute__((clone))'"] {
        sandbox.ok(&format!("tailor-cc -O2 -fopenmp-simd {flags} widths.c -lm"));
        assert_same_everywhere(&sandbox, "./a.out", &sandbox.ok("TAILOR_CPU=x86-64 ./a.out"));
    }
    // The marked sums are still vectorized.
    assert_matches(
        &sandbox.ok("llvm-objdump -d --disassemble-symbols=simd_sum.x86_64_v3 a.out"),
        "vaddps.*ymm",
    );
}

#[test]
fn a_real_library_prints_clangs_checksum() {
    let sandbox = Sandbox::new();
    let workload = format!(
        "sed 's/REPS = 10,/REPS = 1,/; s/W = 1024, H = 768/W = 200, H = 100/; s/1400/140/g' '{}/stb_resize.c' >resize.c",
        checkout("bench/workloads").display()
    );
    let flags = format!("-O2 -I'{}' resize.c -lm", checkout("bench/workloads").display());
    let expected = sandbox.ok(&format!("{workload}; clang {flags} && ./a.out"));
    sandbox.ok(&format!("tailor-cc {flags}"));
    assert_same_everywhere(&sandbox, "./a.out", &expected);
}
