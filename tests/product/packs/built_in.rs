//! The built-in packs, on each architecture, with and without their instructions.

use super::{AARCH64, I686, RISCV64, input, traced, version};
use crate::support::{Sandbox, assert_lacks, assert_matches};

const ALL: &str = "-fextension=clmul -fextension=crc32c -fextension=bits";

#[test]
fn results_are_the_same_on_every_architecture_with_and_without_the_instructions() {
    let (sandbox, source) = (Sandbox::new(), input("built_in.c"));
    sandbox.ok(&format!("tailor-cc -O0 {ALL} {source} -o plain"));
    let expected = sandbox.ok("./plain");
    let (base, sve) = ("default", "sve2_sve_bitperm");
    for (target, runs) in [
        (
            "-static",
            [("x86_64 -cpu qemu64", [base; 3]), ("x86_64 -cpu max", ["pclmul", "crc32", "bmi2"])],
        ),
        (
            AARCH64,
            [
                ("aarch64 -cpu max -E TAILOR_CPU=aarch64", [base; 3]),
                ("aarch64 -cpu max", ["aes", "crc", sve]),
            ],
        ),
        (
            RISCV64,
            [
                ("riscv64 -cpu rv64,zbc=false", [base, base, ""]),
                ("riscv64 -cpu rv64", ["zbc", "zbc", ""]),
            ],
        ),
    ] {
        sandbox.ok(&format!("tailor-cc {target} -O2 -Wall -Werror {ALL} {source} -o a"));
        for (qemu, versions) in runs {
            let (output, trace) = traced(&sandbox, &format!("qemu-{qemu}"), "./a");
            assert_eq!(output, expected, "{qemu}");
            for (function, expected) in ["products", "crcs", "masks"].into_iter().zip(versions) {
                assert!(
                    expected.is_empty() || version(&trace, function) == expected,
                    "{qemu}: {function}"
                );
            }
        }
    }
}

#[test]
fn builtins_survive_every_way_of_building() {
    let (sandbox, source) = (Sandbox::new(), input("built_in.c"));
    for flags in [
        "-xc++ -O2 -g",
        "-O2 -flto=thin -fuse-ld=lld",
        "-O1 -fsanitize=address",
        "-O2 -fclone=all -save-temps",
    ] {
        sandbox
            .ok(&format!("tailor-c++ -xc {flags} {ALL} {source} -o a; ./a; TAILOR_CPU=x86-64 ./a"));
    }
}

const LOOP: &str = "void f(long *out, const long *in, int n, float *x) {
  for (int i = 0; i < n; i++) out[i] = clmul(in[i], 5);
  for (int i = 0; i < n; i++) x[i] = x[i] * 3 + 1;
}";

#[test]
fn a_clone_needs_not_choose_between_its_vectors_and_its_lowerings() {
    let sandbox = Sandbox::with("a.c", LOOP);
    let clones = |flags: &str| {
        sandbox.ok(&format!("tailor-cc -fextension=clmul -O2 {flags} -c a.c"));
        sandbox.ok("llvm-nm -j a.o | grep '^f' | xargs")
    };
    assert_matches(&clones(""), r"f\.default f\.pclmul f\.x86_64_v3 f\.x86_64_v3_pclmul");
    let code = sandbox.ok("llvm-objdump --disassemble-symbols=f.x86_64_v3_pclmul a.o");
    assert_matches(&code, "(?s)vpclmulqdq.*ymm");

    assert_lacks(&clones("-mpclmul"), "pclmul");
    assert_lacks(&clones("-mno-pclmul"), "pclmul");
    assert_eq!(clones("-fclone-targets=pclmul+aes"), "f f.default f.pclmul_aes\n");
    assert_eq!(clones("-fno-clone"), "f\n");
}

#[test]
fn a_marked_function_gets_the_lowerings_of_the_helpers_that_it_inlines() {
    let sandbox = Sandbox::with(
        "a.c",
        "static inline long square(long x) { return clmul(x, x); }
         __attribute__((clone)) int main(int n, char **v) { return square(n + 2) != 5; }",
    );
    sandbox.ok("tailor-cc -O1 -static -fextension=clmul a.c");
    for (cpu, expected) in [("qemu64", "default"), ("Westmere", "x86_64_v2_pclmul")] {
        let (_, trace) = traced(&sandbox, &format!("qemu-x86_64 -cpu {cpu}"), "./a.out");
        assert_eq!(version(&trace, "main"), expected);
    }
    let code = sandbox.ok("llvm-objdump --disassemble-symbols=main.x86_64_v2_pclmul a.out");
    assert_matches(&code, "pclmulqdq");
}

#[test]
fn a_builtin_has_an_address_and_leaves_other_overloads_alone() {
    let sandbox = Sandbox::with(
        "a.cpp",
        "struct Poly { long bits; };
         long clmul(Poly, Poly);
         long (*volatile pointer)(long, long) = clmul;
         struct Guard { ~Guard() { pointer = nullptr; } };
         int main() { Guard guard; return pointer(3, 3) + clmul(Poly{1}, Poly{2}) + clmul(3, 7) != 5 + 42 + 9; }",
    );
    sandbox.write("b.cpp", "struct Poly { long bits; }; long clmul(Poly, Poly) { return 42; }");
    sandbox.ok("for o in 0 2; do tailor-c++ -O$o -fextension=clmul a.cpp b.cpp; ./a.out; done");
}

#[test]
fn long_has_32_bits_on_32_bit_x86() {
    let source = "volatile long top = 1L << 31; int main(void) { return clmulh(top, 6) != 3; }";
    Sandbox::with("a.c", source)
        .ok(&format!("tailor-cc {I686} -O2 -fextension=clmul a.c; qemu-i386 ./a.out"));
}

#[test]
fn a_pack_disturbs_no_other_part_of_a_build() {
    let sandbox = Sandbox::with("a.c", "long f(long x);\nlong f(long x) { return clmul(x, x); }\n");
    sandbox.write("b.S", "#if __TAILOR_CLMUL__\nnop\n#else\n#error\n#endif\n");
    sandbox.ok(&format!("tailor-cc {ALL} -std=c89 -pedantic -Weverything -Werror -MMD -c a.c b.S"));
    assert_eq!(sandbox.read("a.d"), "a.o: a.c\n");
    assert_lacks(&sandbox.ok("llvm-readelf -S -s a.o"), r"\.debug|tailor\.builtin|clmul");
    sandbox.ok(&format!("tailor-cc {ALL} -Werror -shared a.o -o a.so"));
    sandbox.write("all.h", "static const int one = 1;\n");
    sandbox.ok(&format!(
        "tailor-cc {ALL} all.h -o all.pch; tailor-cc {ALL} -include-pch all.pch -c a.c"
    ));
}
