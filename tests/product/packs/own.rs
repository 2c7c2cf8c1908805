//! Packs in folders: what their manifests can say, and how their mistakes are reported.

use super::{AARCH64, RISCV64};
use crate::support::{Sandbox, assert_lacks, assert_matches};

const HEAD: &str =
    "format = 1\nname = \"p\"\nversion = \"1\"\nheader = \"p.h\"\nmacros = [\"HAS_P\"]\n";

/// A sandbox with the pack `p`. Its one builtin, `long f(long)`, has its name on line 7 and goes
/// on with `rest` from line 9. `a.c` calls it on line 2.
fn pack(rest: &str, source: &str) -> Sandbox {
    let manifest = format!("{HEAD}[[builtin]]\nname = \"f\"\nsignature = \"long(long)\"\n{rest}\n");
    let sandbox = Sandbox::with("p/pack.toml", manifest);
    sandbox.write("p/p.h", "__attribute__((overloadable)) long f(long);\n");
    sandbox.write("p/f.c", source);
    sandbox.write("a.c", "long g(long x) {\n  return f(x);\n}\n");
    sandbox
}

const FALLBACK: &str = r#"fallback = { source = "f.c", function = "f" }"#;

#[track_caller]
fn assert_refused(sandbox: &Sandbox, flags: &str, pattern: &str) {
    let errors = sandbox.fails(&format!("tailor-cc -fextension=./p {flags} -c a.c"));
    assert_matches(&errors, pattern);
    assert!(!sandbox.has("a.o"));
}

#[test]
fn a_faulty_lowering_is_an_error_at_its_line() {
    let at_call = r"a\.c:2:10: error: .*pack\.toml:9:14: ";
    for (lowering, pattern) in [
        (
            r#"arch = "riscv64", intrinsic = "llvm.riscv.nothing""#,
            r"pack\.toml:9:14: unknown intrinsic 'llvm.riscv.nothing'",
        ),
        (
            r#"arch = "riscv64", features = ["zbbb"], intrinsic = "llvm.ctpop""#,
            r"pack\.toml:9:14: unknown feature 'zbbb' of riscv64; did you mean",
        ),
        (
            r#"arch = "riscv65", intrinsic = "llvm.ctpop""#,
            r"pack\.toml:9:14: unknown architecture 'riscv65'",
        ),
        (
            r#"arch = "x86-64", intrinsic = "llvm.x86.bmi.pdep.64""#,
            &format!("{at_call}.* cannot have the type 'i64 \\(i64\\)'"),
        ),
        (
            r#"arch = "x86-64", intrinsic = "llvm.riscv.orc.b""#,
            &format!("{at_call}this does not compile for x86-64: Cannot select"),
        ),
        (
            r#"arch = "x86-64", source = "f.c", function = "other""#,
            &format!("{at_call}f.c exports no function 'other'"),
        ),
        (
            r#"arch = "aarch64", intrinsic = "llvm.ctpop""#,
            r"a\.c:2:10: error: 'long f\(long\)' has no lowering for x86-64 and has no fallback \(\./p/pack\.toml:7:8\)",
        ),
        (
            r#"arch = "x86-64", features = ["popcnt"], intrinsic = "llvm.ctpop""#,
            r"a\.c:2:10: error: .* needs popcnt, which this function's target lacks",
        ),
    ] {
        assert_refused(&pack(&format!("lowerings = [{{ {lowering} }}]"), ""), "-O2", pattern);
    }
}

#[test]
fn a_faulty_source_is_an_error_and_not_left_to_the_linker_or_the_back_end() {
    for (source, pattern) in [
        ("long f(long x) { return y; }", r"p/f\.c:1:25: error: use of undeclared"),
        ("int f(int x) { return x; }", r"'f' in f\.c has the type 'i32 \(i32\)', which is not"),
        (
            "long h(long); long f(long x) { return h(x); }",
            "uses 'h', which its source does not define",
        ),
        ("long f(long x) { return x < 2 ? 1 : f(x - 1) * f(x - 2) - x; }", "recursive"),
        (
            r#"long f(long x) { __asm__("nonsense %0" : "+r"(x)); return x; }"#,
            "invalid instruction",
        ),
        (
            r#"[[gnu::target("bmi2")]] long f(long x) { return __builtin_ia32_pdep_di(x, x); }"#,
            "does not compile for fallback",
        ),
    ] {
        let sandbox = pack(FALLBACK, source);
        assert_refused(
            &sandbox,
            "",
            &format!(r"(?s)a\.c:2:10: error: .*pack\.toml:9:12: .*{pattern}"),
        );
    }
}

#[test]
fn a_header_that_disagrees_with_the_manifest_is_an_error_at_the_call() {
    let sandbox = pack(FALLBACK, "long f(long x) { return x; }");
    for (header, pattern) in [
        (
            "__attribute__((overloadable)) long f(int);",
            r"no builtin has the signature 'f\(int\)'; there is 'long f\(long\)'",
        ),
        ("__attribute__((overloadable)) int f(long);", r"has the type 'i32 \(i64\)' here"),
        ("long f(long);", "must be declared __attribute__"),
    ] {
        sandbox.write("p/p.h", header);
        assert_refused(&sandbox, "", &format!(r"a\.c:2:10: error: .*{pattern}"));
    }
}

#[test]
fn packs_that_clash_are_both_named() {
    let sandbox = pack(FALLBACK, "long f(long x) { return x; }");
    sandbox.ok("cp -r p q; tailor-cc -fextension=p -fextension=./p/ -fextension=p/pack.toml -c a.c; rm a.o");
    sandbox.ok("echo '# changed' >> q/pack.toml");
    assert_refused(
        &sandbox,
        "-fextension=q",
        r"q/pack\.toml:2:8: another pack is named 'p' too, at \./p/",
    );
    sandbox.ok(r#"sed -i 's/name = "p"/name = "q"/' q/pack.toml"#);
    assert_refused(
        &sandbox,
        "-fextension=q",
        r"q/pack\.toml:7:8: 'long f\(long\)' clashes with .* \./p/pack\.toml:7:8",
    );
    assert_refused(&sandbox, "-fextension=crc32", "did you mean 'crc32c'");
    assert_refused(&sandbox, "-fextension=./none", r"cannot read \./none/pack\.toml");
}

#[test]
fn a_pack_from_windows_in_an_awkward_folder_gives_the_same_code() {
    let sandbox = pack(FALLBACK, "long f(long x) { return x * 7; }\n");
    let plain = sandbox.ok("tailor-cc -O2 -fextension=p -S a.c -o -");
    for file in ["pack.toml", "p.h", "f.c"] {
        let text = sandbox.read(&format!("p/{file}")).replace('\n', "\r\n");
        sandbox.write(&format!("my päcks, 2/p q/{file}"), format!("\u{feff}{text}"));
    }
    assert_eq!(sandbox.ok("tailor-cc -O2 '-fextension=my päcks, 2/p q' -MD -S a.c -o -"), plain);
    // A change to any of the pack's files must rebuild the object.
    sandbox.ok(
        "tailor-cc -fextension=p -MMD -c a.c; for f in pack.toml p.h f.c; do grep p/$f a.d; done",
    );
}

#[test]
fn properties_decide_what_the_optimizer_does() {
    let source = r#"long f(long x) { __asm__ volatile(" # marker" : "+r"(x)); return x; }"#;
    for (properties, markers, calls) in [
        ("", 1, 3),
        (r#""no-side-effects""#, 1, 1),
        (r#""inlinable""#, 3, 0),
        (r#""inlinable", "no-side-effects""#, 1, 0),
    ] {
        let sandbox = pack(&format!("properties = [{properties}]\n{FALLBACK}"), source);
        sandbox.write("a.c", "long g(long x) { f(1); return f(x) * f(x); }");
        let code = sandbox.ok("tailor-cc -O2 -fextension=p -S a.c -o -");
        let found = (code.matches("# marker").count(), code.matches("callq").count());
        assert_eq!(found, (markers, calls), "[{properties}]\n{code}");
    }
}

#[test]
fn a_builtin_without_a_fallback_can_be_guarded_by_a_query() {
    let rest = r#"lowerings = [{ arch = "x86-64", features = ["lzcnt"], intrinsic = "llvm.ctlz", constants = [false] }]"#;
    let sandbox = pack(rest, "");
    sandbox.write(
        "a.c",
        r#"__attribute__((target_clones("lzcnt", "default")))
           int main(int n, char **v) { return __builtin_cpu_supports("lzcnt") ? f(n) : 7; }"#,
    );
    sandbox.ok("tailor-cc -fextension=p a.c");
    let status = |cpu| sandbox.run(&format!("qemu-x86_64 -cpu {cpu} ./a.out")).status;
    assert_eq!(["qemu64", "max"].map(status), [7, 63]);
}

#[test]
fn a_feature_that_no_program_can_detect_is_used_when_the_flags_give_it() {
    let rest = format!(
        r#"lowerings = [{{ arch = "riscv64", features = ["xtheadbb"], intrinsic = "llvm.bswap" }}]
           {FALLBACK}"#
    );
    let sandbox = pack(&rest, "long f(long x) { return __builtin_bswap64(x); }");
    let compile =
        |march| sandbox.ok(&format!("tailor-cc {RISCV64} {march} -O2 -fextension=p -S a.c -o -"));
    assert_matches(&compile("-march=rv64gc_xtheadbb"), r"th\.rev");
    assert_lacks(&compile(""), r"th\.rev|g\.default");
}

const TYPES: &str = "typedef float float4 __attribute__((ext_vector_type(4)));
typedef long long4 __attribute__((ext_vector_type(4)));
typedef unsigned char uchar2 __attribute__((ext_vector_type(2)));
#define BUILTIN __attribute__((overloadable))
";

#[test]
fn vectors_and_pointers_pass_whatever_the_abi_makes_of_them() {
    let builtin = |name, signature, code| {
        format!(
            "[[builtin]]\nname = \"{name}\"\nsignature = \"{signature}\"\nfallback = {{ {code} }}\n"
        )
    };
    let in_c = r#"source = "f.c", function = "mix""#;
    let manifest = [
        builtin("add", "uchar2(uchar2, uchar2)", r#"intrinsic = "llvm.uadd.sat""#),
        builtin("add", "long4(long4, long4)", r#"intrinsic = "llvm.sadd.sat""#),
        builtin("mix", "long4(float4, const long4*, long4, uchar2, short*)", in_c),
    ];
    let sandbox = Sandbox::with("p/pack.toml", HEAD.to_owned() + &manifest.concat());
    let mix = "BUILTIN long4 mix(float4 a, const long4 *b, long4 c, uchar2 d, short *e)";
    let adds = "BUILTIN uchar2 add(uchar2, uchar2); BUILTIN long4 add(long4, long4);";
    sandbox.write("p/p.h", format!("{TYPES}{mix}; {adds}"));
    sandbox.write("p/f.c", format!("{TYPES}{mix} {{ *e = d.y; return *b + c + (long)a.w; }}"));
    sandbox.write(
        "a.c",
        "volatile long one = 1;
         __attribute__((clone)) int main(void) {
           short e;
           long4 b = add((long4){1, 2, 3, 0x7fffffffffffffff}, (long4)one);
           uchar2 d = add((uchar2){1, 255}, (uchar2)one);
           long4 c = mix((float4){0, 0, 0, -10}, &b, (long4){100, 200, 300, 0}, d, &e);
           return !(c.x == 92 && c.z == 294 && c.w == 0x7ffffffffffffff5 && d.x == 2 && e == 255);
         }",
    );
    for (target, qemu) in [("", "x86_64"), (AARCH64, "aarch64"), (RISCV64, "riscv64")] {
        sandbox.ok(&format!(
            "tailor-cc {target} -O1 -fextension=p a.c
             qemu-{qemu} -cpu max ./a.out; TAILOR_CPU=none qemu-{qemu} ./a.out"
        ));
    }
}
