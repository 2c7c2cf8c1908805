//! Which clone runs.

use tailor_model::arch::{aarch64::AARCH64, riscv::RISCV64, x86::X86_64};
use tailor_model::record::Record;

use crate::kernel;
use crate::support::{Sandbox, assert_lacks, assert_matches};

#[test]
fn emulated_cpus_get_their_level_and_no_cap_raises_it() {
    let sandbox = kernel::sandbox();
    sandbox.ok("tailor-cc -O2 kernel.c");
    for (cpu, level) in [
        ("qemu64", 0),
        ("Nehalem", 1),
        ("SandyBridge", 1),
        ("Haswell", 2),
        ("EPYC", 2),
        ("Haswell,-xsave", 1),
        ("Haswell,-popcnt", 0),
    ] {
        assert_eq!(
            sandbox.ok(&format!("TAILOR_CPU=x86-64-v4x qemu-x86_64 -cpu {cpu} ./a.out")),
            kernel::output(level),
            "{cpu}"
        );
        let name = ["x86-64", "x86-64-v2", "x86-64-v3"][level];
        assert_matches(
            &sandbox.ok(&format!("qemu-x86_64 -cpu {cpu} $(command -v tailor) cpu")),
            &format!("^{name}\n"),
        );
    }
}

#[test]
fn an_unknown_cap_selects_the_baseline_and_an_empty_one_nothing() {
    let sandbox = kernel::sandbox();
    sandbox.ok("tailor-cc -O2 kernel.c");
    for cap in ["avx2", "x86-64-v", "x86-64-v33", "X86-64-V3", &"x86-64-v3".repeat(40)] {
        assert_eq!(sandbox.ok(&format!("TAILOR_CPU={cap} ./a.out")), kernel::output(0), "{cap}");
    }
    let uncapped = sandbox.ok("./a.out");
    for environment in
        ["TAILOR_CPU=", "-i", "TAILOR_CPUS=x86-64 MY_TAILOR_CPU=x86-64 A=TAILOR_CPU=x86-64"]
    {
        assert_eq!(sandbox.ok(&format!("env {environment} ./a.out")), uncapped, "{environment}");
    }
}

#[test]
fn the_cap_holds_before_the_c_library_has_started() {
    let sandbox = kernel::sandbox();
    sandbox.write("early.c", "int level(void);\nstatic void early(void) { level(); }\n__attribute__((section(\".preinit_array\"), used)) static void (*hook)(void) = early;\n");
    for linking in ["", "-static"] {
        sandbox.ok(&format!("tailor-cc -O2 {linking} kernel.c early.c"));
        kernel::assert_runs_at_every_level(&sandbox, "./a.out");
    }
}

#[test]
fn a_freestanding_object_needs_no_symbol_and_no_ifunc() {
    let sandbox = Sandbox::with(
        "sum.c",
        "int sum(int *v, int n) { int s = 0; while (n--) s += v[n]; return s; }",
    );
    let symbols = sandbox.ok("tailor-cc -O2 -ffreestanding -c sum.c; llvm-nm sum.o");
    assert_matches(&symbols, r"t sum\.loop1\.x86_64_v3");
    assert_lacks(&symbols.replace("U _GLOBAL_OFFSET_TABLE_", ""), " [Ui] ");
}

/// libgcc, through plain clang, is the oracle for the table of CPUID bits.
#[test]
fn cpu_queries_agree_with_the_compilers_own_library() {
    let sandbox = Sandbox::new();
    let names = tailor_model::arch::x86::X86_64.features.iter().map(|feature| feature.name);
    // Clang has no name for the first four. For the others, libgcc ignores the operating system.
    let names =
        names.filter(|name| !["cx8", "fxsr", "crc32", "invpcid", "xsave", "pku"].contains(name));
    let lines: String = names
        .map(|name| format!("printf(\"{name} %d\\n\", !!__builtin_cpu_supports(\"{name}\"));\n"))
        .collect();
    sandbox.write("ask.c", format!("#include <stdio.h>\nint main(void) {{\n{lines}}}\n"));
    sandbox.ok("tailor-cc -Werror ask.c -o ours; clang --rtlib=compiler-rt ask.c -o theirs");
    assert_lacks(&sandbox.ok("llvm-nm ours"), "__cpu_model");
    for runner in
        ["", "qemu-x86_64 -cpu Nehalem", "qemu-x86_64 -cpu Haswell", "qemu-x86_64 -cpu EPYC"]
    {
        assert_eq!(
            sandbox.ok(&format!("{runner} ./ours")),
            sandbox.ok(&format!("{runner} ./theirs")),
            "{runner}"
        );
    }
    let capped = sandbox.ok("TAILOR_CPU=x86-64 ./ours | sed -n 's/ 1$//p'");
    assert_eq!(capped.lines().collect::<Vec<_>>(), ["64bit", "cmov", "mmx", "sse", "sse2"]);
}

#[test]
fn a_preloaded_library_still_replaces_a_cloned_function() {
    let sandbox = Sandbox::with(
        "library.c",
        "__attribute__((clone, noinline)) int inner(void) { volatile int one = 1; return one; }\n__attribute__((clone)) int outer(void) { return inner(); }\n",
    );
    sandbox.write("other.c", "int inner(void) { return 0; }");
    sandbox.write("main.c", "int outer(void); int main(void) { return outer(); }");
    sandbox.ok("tailor-cc -O2 -fPIC -shared library.c -o library.so; clang -shared other.c -o other.so; clang main.c ./library.so");
    assert_eq!(sandbox.run("./a.out").status, 1);
    sandbox.ok("LD_PRELOAD=./other.so ./a.out");
    assert_lacks(&sandbox.ok("llvm-nm -D --defined-only library.so"), r"tailor|\.x86|\.default");
}

/// What LLVM turns on with a feature is what its clone needs.
#[test]
fn a_cap_that_names_a_feature_admits_its_clone() {
    let sandbox = Sandbox::with("one.c", "int next(int x) { return x + 1; }");
    for (arch, triple) in [(&X86_64, "x86_64"), (&AARCH64, "aarch64"), (&RISCV64, "riscv64")] {
        let all = arch.set_of(arch.features.iter().map(|feature| feature.name));
        // This one stands for several of LLVM's features, and serves only queries.
        let names: Vec<_> =
            arch.names(all - arch.level_features(0)).filter(|it| *it != "apxf").collect();
        for some in names.chunks(8) {
            sandbox.ok(&format!(
                "tailor-cc --target={triple}-linux-gnu -c -fclone=all -fclone-targets={} one.c
                 ld.lld -e next one.o -o one; llvm-objcopy --dump-section .tailor.clones=records one",
                some.join(",")
            ));
            let records = std::fs::read(sandbox.path().join("records")).unwrap();
            for (record, _) in Record::decode_section(&records).unwrap() {
                let hidden = arch.read(&record.needs).unwrap() - arch.capped(all, &record.target);
                assert_eq!(arch.spell(hidden), "", "{triple}: {}", record.target);
            }
        }
    }
}
