//! Cloning on AArch64, RISC-V and 32-bit x86, under qemu.

use super::{AARCH64, I686, RISCV64, input, traced, version};
use crate::support::{Sandbox, assert_lacks, assert_matches};

/// Builds `loops.c`, and checks that each run takes the given versions and prints the checksum
/// of a build without clones.
fn check_loops(target: &str, functions: [&str; 3], runs: &[(&str, [&str; 3])]) -> Sandbox {
    let (sandbox, source) = (Sandbox::new(), input("loops.c"));
    let build = sandbox.run(&format!(
        "tailor-cc {target} -O2 -Werror {source} -lm -o cloned
         tailor-cc {target} -O2 -fno-clone {source} -lm -o plain"
    ));
    assert_eq!((build.status, build.stderr.as_str()), (0, ""));
    let expected = sandbox.ok(&format!("{} ./plain", runs[0].0));
    for (qemu, versions) in runs {
        let (output, trace) = traced(&sandbox, qemu, "./cloned");
        assert_eq!(output, expected, "{qemu}");
        assert_eq!(functions.map(|function| version(&trace, function)), *versions, "{qemu}");
    }
    sandbox
}

#[test]
fn aarch64_takes_the_best_clone_and_computes_the_same() {
    let (base, dot, sve, sve2) = ("default", "aarch64_dotprod", "aarch64_sve", "aarch64_sve2");
    let sandbox = check_loops(
        AARCH64,
        ["dot_bytes", "multiply", "marked_dot"],
        &[
            ("qemu-aarch64 -cpu cortex-a53", [base; 3]),
            ("qemu-aarch64 -cpu neoverse-n1", [dot, base, dot]),
            ("qemu-aarch64 -cpu max,sve128=on", [dot, sve, sve2]),
            ("qemu-aarch64 -cpu max", [dot, sve, sve2]),
            ("TAILOR_CPU=aarch64-sve qemu-aarch64 -cpu max", [dot, sve, sve]),
            ("TAILOR_CPU=aarch64-sve2 qemu-aarch64 -cpu neoverse-n1", [dot, base, dot]),
            ("TAILOR_CPU=x86-64-v3 qemu-aarch64 -cpu max", [base; 3]),
        ],
    );
    let listing = sandbox.ok("tailor inspect cloned");
    assert_matches(&listing, r"multiply: cloned .*\n +aarch64-sve +[1-9]\d+ bytes\n +default");
}

#[test]
fn risc_v_takes_the_best_clone_and_computes_the_same() {
    let (base, b, v, zbc) = ("default", "riscv64_b", "riscv64_v", "riscv64_v_zbc");
    let sandbox = check_loops(
        RISCV64,
        ["count_bits", "axpy", "marked_dot"],
        &[
            ("qemu-riscv64 -cpu rv64,zbb=false", [base; 3]),
            ("qemu-riscv64 -cpu rv64", [b, base, b]),
            ("qemu-riscv64 -cpu rv64,v=true,zbc=false", [b, v, v]),
            ("qemu-riscv64 -cpu rv64,v=true,vlen=512", [b, v, zbc]),
            ("TAILOR_CPU=riscv64-b qemu-riscv64 -cpu max", [b, base, b]),
            ("TAILOR_CPU=riscv64 qemu-riscv64 -cpu max", [base; 3]),
        ],
    );
    let listing = sandbox.ok("tailor inspect cloned");
    assert_matches(&listing, r"axpy: cloned .*\n +riscv64-v +[1-9]\d+ bytes\n +default");
}

#[test]
fn a_kernel_without_hwprobe_gets_the_baseline() {
    let sandbox = Sandbox::with("a.c", "__attribute__((clone)) int main(void) { return 0; }");
    sandbox.ok(&format!("tailor-cc {RISCV64} a.c -o a"));
    // Debian 12's own emulator has the extensions but not the system call.
    let old = "/usr/bin/qemu-riscv64 -cpu rv64,v=true";
    if !sandbox.run(&format!("{old} -strace ./a")).stderr.contains("Unknown syscall 258") {
        let note = b"a_kernel_without_hwprobe: skipped, because no emulator here lacks it\n";
        return std::io::Write::write_all(&mut std::io::stderr(), note).unwrap();
    }
    assert_eq!(version(&traced(&sandbox, old, "./a").1, "main"), "default");
}

#[test]
fn x87_code_gets_an_sse2_clone_only_where_marked() {
    let (sandbox, source) = (Sandbox::new(), input("loops.c"));
    for flags in ["-O2", "-O2 -flto", "-O0"] {
        sandbox.ok(&format!("tailor-cc {I686} {flags} -fclone=all {source} -lm -o a"));
        for (qemu, expected) in [
            ("qemu-i386 -cpu pentium3", "default"),
            ("qemu-i386 -cpu max", "sse2"),
            ("TAILOR_CPU=i386 qemu-i386 -cpu max", "default"),
        ] {
            // The program checks the values that cross between SSE2 and x87 code.
            let (_, trace) = traced(&sandbox, qemu, "./a");
            assert_eq!(version(&trace, "crossing"), expected);
            assert_lacks(&trace, r"IN: (axpy|dot)\.");
        }
    }
}

#[test]
fn an_sse2_clone_agrees_with_x87_code_that_joins_it_at_link_time() {
    let sandbox = Sandbox::with(
        "a.c",
        "double called(double), inlined(double);
         volatile double x = 3;
         __attribute__((clone)) int main(void) { return called(x) + inlined(x) != 6 + 9; }",
    );
    sandbox.write(
        "b.c",
        "__attribute__((noinline)) double called(double x) { return 2 * x; }
         __attribute__((noinline)) static double hidden(double x) { return 3 * x; }
         double inlined(double x) { return hidden(x); }",
    );
    for lto in ["full", "thin"] {
        sandbox
            .ok(&format!("tailor-cc {I686} -O2 -flto={lto} a.c b.c; qemu-i386 -cpu max ./a.out"));
    }
}

/// At -O3, LLVM passes the vector by value, and then inlines that call into the clones.
#[test]
fn a_vector_clone_on_risc_v_agrees_with_the_scalar_code_that_it_calls() {
    let sandbox = Sandbox::with(
        "a.c",
        "int helper(int);
         volatile int one = 1;
         __attribute__((clone)) int main(void) { return helper(one) != 4 + 64; }",
    );
    sandbox.write(
        "b.c",
        "typedef int wide __attribute__((vector_size(32)));
         __attribute__((noinline)) static int hidden(wide x) { x *= x; return x[1] + x[7]; }
         int helper(int n) { return hidden((wide){n, 2 * n, 3, 4, 5, 6, 7, 8 * n}); }",
    );
    for flags in ["-include b.c", "-include b.c -fno-clone", "b.c -flto -fuse-ld=lld"] {
        sandbox.ok(&format!("tailor-cc {RISCV64} -O3 a.c {flags}; qemu-riscv64 -cpu max ./a.out"));
    }
}

const QUERIES: &str = r#"
#include <stdio.h>
volatile int ten = 10;
#ifdef __aarch64__
__attribute__((noinline, target_clones("sve", "dotprod+fp16", "avx2", "arch=+zbb,+zbc", "default")))
int ask(void) { return ten * __builtin_cpu_supports("dotprod") + __builtin_cpu_supports("sve2+aes"); }
#else
__attribute__((noinline, target_clones("sve", "arch=+zbb,+zbc", "arch=rv64gcv", "default")))
int ask(void) {
  __builtin_cpu_init();
  return ten * __builtin_cpu_supports("zbc") + __builtin_cpu_supports("v");
}
#endif
int main(void) { printf("%02d", ask()); }
"#;

#[test]
fn listed_targets_and_queries_follow_the_cpu() {
    let sandbox = Sandbox::with("a.c", QUERIES);
    sandbox.ok(&format!("tailor-cc {AARCH64} -O2 a.c -o arm; tailor-cc {RISCV64} a.c -o riscv"));
    for (qemu, program, answers, expected) in [
        ("qemu-aarch64 -cpu cortex-a53", "./arm", "00", "default"),
        ("qemu-aarch64 -cpu neoverse-n1", "./arm", "10", "dotprod_fp16"),
        ("qemu-aarch64 -cpu a64fx", "./arm", "00", "sve"),
        ("qemu-aarch64 -cpu max", "./arm", "11", "sve"),
        ("TAILOR_CPU=aarch64 qemu-aarch64 -cpu max", "./arm", "00", "default"),
        ("qemu-riscv64 -cpu rv64,zbc=false", "./riscv", "00", "default"),
        ("qemu-riscv64 -cpu rv64", "./riscv", "10", "zbb_zbc"),
        ("qemu-riscv64 -cpu rv64,v=true,zbc=false", "./riscv", "01", "rv64gcv"),
    ] {
        let (output, trace) = traced(&sandbox, qemu, program);
        assert_eq!((output.as_str(), version(&trace, "ask")), (answers, expected), "{qemu}");
    }
}

const EARLY_AND_THROWING: &str = r#"
#include <cstdio>
#ifdef __aarch64__
#define HAS_VECTORS __builtin_cpu_supports("sve")
#else
#define HAS_VECTORS __builtin_cpu_supports("v")
#endif
template <class T> __attribute__((clone)) T check(T x, double y) {
  if (x < 0) throw y;
  return x + HAS_VECTORS;
}
static int early;
static void before_constructors(int, char **, char **) { early = check(10, 0); }
__attribute__((section(".preinit_array"), used)) static auto entry = before_constructors;
int main() {
  try { check(-1, 2.5); } catch (double y) { std::printf("%d %g", early, y); }
}
"#;

#[test]
fn dispatch_works_before_constructors_through_exceptions_and_under_lto() {
    let sandbox = Sandbox::with("a.cpp", EARLY_AND_THROWING);
    for arch in ["aarch64", "riscv64"] {
        for flags in ["-O2", "-O2 -g -flto=thin -fuse-ld=lld"] {
            sandbox.ok(&format!("tailor-c++ --target={arch}-linux-gnu {flags} a.cpp"));
            let run = format!("qemu-{arch} -L /usr/{arch}-linux-gnu -cpu max ./a.out");
            assert_eq!(sandbox.ok(&run), "11 2.5");
            assert_eq!(sandbox.ok(&format!("TAILOR_CPU={arch} {run}")), "10 2.5");
        }
    }
}

const FREESTANDING: &str = r#"
#ifdef WITH_ENVIRONMENT
char **__environ;
#endif
volatile int unknown;
__attribute__((noinline, target_clones("sve", "v", "default"))) int work(void) { return unknown; }
void _start(void) {
  work();
#ifdef __aarch64__
  __asm__ volatile("mov x0, 0; mov x8, 93; svc 0");
#else
  __asm__ volatile("li a0, 0; li a7, 93; ecall");
#endif
}
"#;

#[test]
fn detection_needs_no_getauxval_and_makes_no_system_call_without_a_c_library() {
    let sandbox = Sandbox::with("a.c", FREESTANDING);
    for (target, qemu, clone) in
        [(AARCH64, "qemu-aarch64 -cpu max", "sve"), (RISCV64, "qemu-riscv64 -cpu max", "v")]
    {
        let build = format!("tailor-cc {target} -O2 -nostdlib -Wl,--no-relax a.c");
        sandbox.ok(&format!("{build} -DWITH_ENVIRONMENT"));
        assert_eq!(version(&traced(&sandbox, qemu, "./a.out").1, "work"), clone);
        sandbox.ok(&build);
        assert_eq!(version(&traced(&sandbox, qemu, "./a.out").1, "work"), "default");
        assert_matches(&sandbox.ok(&format!("{qemu} -strace ./a.out 2>&1")), r"^\d+ exit\(0\)\n$");
    }
}

#[test]
fn a_variadic_function_is_dispatched_or_refused() {
    let sandbox = Sandbox::with(
        "a.c",
        r#"#include <stdarg.h>
        __attribute__((target_clones("sve", "zbb", "default"))) double last(int n, ...) {
          va_list list; va_start(list, n);
          double x = 0;
          while (n--) x = va_arg(list, double);
          return x;
        }
        int main(void) { return last(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., 10.) + last(1, 3.) != 13; }"#,
    );
    sandbox.ok(&format!("tailor-cc {AARCH64} -O2 a.c"));
    assert_eq!(version(&traced(&sandbox, "qemu-aarch64 -cpu max", "./a.out").1, "last"), "sve");
    let done = sandbox.run(&format!("tailor-cc {RISCV64} -O2 a.c; qemu-riscv64 ./a.out"));
    assert_eq!(done.status, 0);
    assert_matches(&done.stderr, "a.c:2:.* warning: 'last' is not cloned because it is variadic");
}

#[test]
fn other_targets_compile_as_with_clang_and_say_so_when_asked_to_clone() {
    let source = "void f(float *a, float b, int n) { while (n--) a[n] = a[n] * b + 1; }";
    let sandbox = Sandbox::with("a.c", source);
    for target in ["powerpc64le-linux-gnu", "armv7-linux-gnueabihf", "aarch64-none-elf"] {
        let compile =
            |command: &str| sandbox.run(&format!("{command} --target={target} -O2 -S a.c -o -"));
        let (theirs, ours) = (compile("clang"), compile("tailor-cc"));
        assert_eq!((ours.status, ours.stdout, ours.stderr), (0, theirs.stdout, String::new()));
        for flag in ["-fclone", "-fclone-targets=sve", "-fhotspot=f"] {
            let asked = compile(&format!("tailor-cc {flag}"));
            assert_eq!(asked.status, 0);
            assert_matches(&asked.stderr, "warning: .*tailor does not clone for");
        }
    }
}
