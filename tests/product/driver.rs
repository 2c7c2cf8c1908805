//! `tailor-cc` as a drop-in for clang.

use crate::kernel::{self, assert_runs_at_every_level};
use crate::support::{Sandbox, assert_matches};

#[test]
fn probes_get_clangs_own_answers() {
    let sandbox = kernel::sandbox();
    sandbox.write("start.S", "#define NAME start\n.globl NAME\nNAME: ret\n");
    sandbox.write("bad.c", "int f(void) { return missing; }\n");
    for arguments in [
        "-dumpversion",
        "-dumpmachine",
        "-print-search-dirs",
        "-print-file-name=libc.so",
        "",
        "-bogus kernel.c",
        "-E kernel.c",
        "-E -P -x c - </dev/null",
        "-E start.S",
        "-M kernel.c",
        "-MM -MP kernel.c",
        "-fsyntax-only -Weverything kernel.c -Wno-unknown-attributes",
        "-c bad.c",
        "-c missing.c",
        "-Werror -c start.S",
        "-cc1 -version",
        "-E -fdirectives-only kernel.c",
    ] {
        let [ours, clangs] =
            ["tailor-cc", "clang"].map(|compiler| sandbox.run(&format!("{compiler} {arguments}")));
        // The line markers of -E count the predefined macros, of which tailor has more.
        let text = |text: &str| {
            text.lines()
                .filter(|line| {
                    !line.contains("\"<") && !line.contains("TAILOR") && !line.is_empty()
                })
                .collect::<Vec<_>>()
                .join("\n")
        };
        assert_eq!(
            (ours.status, text(&ours.stdout), ours.stderr),
            (clangs.status, text(&clangs.stdout), clangs.stderr),
            "{arguments}"
        );
    }
}

#[test]
fn the_version_starts_with_clangs() {
    let sandbox = Sandbox::new();
    let expected =
        format!("{}tailor version {}\n", sandbox.ok("clang --version"), env!("CARGO_PKG_VERSION"));
    assert_eq!(sandbox.ok("tailor-c++ --version"), expected);
}

#[test]
fn every_route_to_a_program_keeps_its_clones_and_warns_of_nothing() {
    let sandbox = kernel::sandbox();
    let cc = "tailor-cc -O2 -Wall -Wextra -Wpedantic -Werror";
    for route in [
        "$CC -c kernel.c && $CC kernel.o",
        "$CC -S kernel.c && tailor-cc -Werror -c kernel.s && gcc kernel.o",
        "$CC -E kernel.c -o kernel.i && $CC kernel.i",
        "$CC -x c - <kernel.c",
        "$CC -save-temps kernel.c",
        "$CC -fno-integrated-as -fno-integrated-cc1 -g -c kernel.c && $CC kernel.o",
        "$CC -S -emit-llvm kernel.c && $CC kernel.ll",
        "$CC -static kernel.c",
        "$CC -static-pie kernel.c",
        "$CC -fno-pic -no-pie -mcmodel=large kernel.c",
        "$CC -fPIC -shared -Wl,-z,defs,-z,text kernel.c -o libk.so && $CC ./libk.so",
        "$CC -ffunction-sections -Wl,--gc-sections -fuse-ld=gold kernel.c",
        "$CC -ffunction-sections -Wl,--gc-sections,--icf=all -fuse-ld=lld kernel.c",
        "$CC -c kernel.c && ld -r kernel.o -o merged.o && gcc merged.o",
        "$CC -flto -c kernel.c && clang -flto kernel.o",
        "$CC -flto=thin -c kernel.c && clang -O2 -flto=thin -fuse-ld=lld kernel.o",
        "$CC -flto=thin kernel.c",
    ] {
        let built = sandbox.run(&format!("rm -f a.out *.so; CC='{cc}'; {route}"));
        assert_eq!((built.status, built.stderr.as_str()), (0, ""), "{route}");
        assert_runs_at_every_level(&sandbox, "./a.out");
        assert_eq!(sandbox.ok("qemu-x86_64 -cpu qemu64 ./a.out"), kernel::output(0), "{route}");
        let code = sandbox.ok("llvm-objdump -d --disassemble-symbols=squares.loop1.x86_64_v3 $(ls libk.so 2>/dev/null || echo a.out)");
        assert!(code.contains("ymm"), "{route}");
    }
}

#[test]
fn a_musl_program_dispatches() {
    let sandbox = kernel::sandbox();
    sandbox.ok(
        "L=/usr/lib/x86_64-linux-musl
         tailor-cc -O2 --target=x86_64-linux-musl -nostdlibinc -isystem /usr/include/x86_64-linux-musl -c kernel.c
         ld -static $L/crt1.o $L/crti.o kernel.o $L/libc.a $(gcc -print-libgcc-file-name) $L/crtn.o",
    );
    assert_runs_at_every_level(&sandbox, "./a.out");
}

#[test]
fn sanitizers_and_profilers_find_nothing_to_report() {
    let sandbox = kernel::sandbox();
    for flags in [
        "-fsanitize=address,undefined -fno-sanitize-recover=all",
        "-fsanitize=memory -fclone=all",
        "-fsanitize=thread",
        "-fsanitize=dataflow -Dprintf=__builtin_printf",
        "-fsanitize=safe-stack,kcfi -fstack-protector-all -fcf-protection",
        "-fsanitize=cfi -flto -fvisibility=hidden",
        "-fsanitize=leak -fsanitize-coverage=trace-pc-guard",
        "-fprofile-generate",
        "-fprofile-instr-generate -fcoverage-mapping",
        "--coverage",
        "-pg",
        "-fxray-instrument",
    ] {
        sandbox.ok(&format!("tailor-cc -O2 -g {flags} kernel.c"));
        assert_runs_at_every_level(&sandbox, "./a.out");
    }
}

#[test]
fn a_sanitizer_still_catches_faults_in_a_clone() {
    let source = "#include <stdlib.h>\n__attribute__((clone)) int peek(int *p) { return p[4]; }\nint main(void) { return peek(calloc(4, sizeof(int))); }\n";
    let sandbox = Sandbox::with("fault.c", source);
    let report = sandbox.fails("tailor-cc -O1 -g -fsanitize=address fault.c && ./a.out");
    assert_matches(&report, r"heap-buffer-overflow[\s\S]*#0 \S+ in peek\S* \S*fault.c:2");
}

#[test]
fn response_files_carry_our_flags_too() {
    let sandbox = kernel::sandbox();
    sandbox.write("inner file", "\u{feff}-fhotspot=main\r\n");
    sandbox.write("outer", format!("-O1 '@inner file' kernel.c {}", "-DPAD=1 ".repeat(9000)));
    assert_matches(&sandbox.ok("tailor-cc @outer -S -o -"), r"main\.x86_64_v3:");
    sandbox.write("loop", "@loop");
    assert_matches(&sandbox.fails("tailor-cc @loop"), "response file @loop includes itself");
}

#[test]
fn a_value_that_ends_in_cl_is_no_opencl_input() {
    let sandbox = Sandbox::with(
        "wide.c",
        "typedef float eight __attribute__((vector_size(32)));
         eight twice(eight);
         void use(eight *at) { *at = twice(*at); }",
    );
    // An OpenCL input turns this warning off.
    for flags in ["-DKERNEL_FILE=blur.cl", "-D KERNEL_FILE=blur.cl", "-iwithprefix blur.cl"] {
        assert_matches(&sandbox.ok(&format!("tailor-cc -O2 {flags} -c wide.c 2>&1")), "Wpsabi");
    }
}

#[test]
fn precompiled_headers_keep_their_marks() {
    let sandbox = Sandbox::with(
        "lib.h",
        "__attribute__((target_clones(\"avx2\", \"default\"))) inline int one() { return 1; }\n",
    );
    sandbox.write("use.cpp", "int two() { return 2 * one(); }\n");
    let assembly = sandbox.ok("tailor-c++ -O2 -x c++-header lib.h -o lib.pch; tailor-c++ -O2 -include-pch lib.pch use.cpp -S -o -");
    assert_matches(&assembly, r"_Z3onev\.avx2:");
}

#[test]
fn a_bad_flag_is_an_error_and_writes_nothing() {
    let sandbox = kernel::sandbox();
    for (flag, message) in [
        ("-fclone=marke", "did you mean 'marked'"),
        (
            "-fclone-targets=avx2+fam",
            "-fclone-targets=.*unknown clone target 'fam'; did you mean 'fma'",
        ),
        ("-fhotspot=", "needs a comma-separated list"),
    ] {
        assert_matches(&sandbox.fails(&format!("tailor-cc -c kernel.c {flag}")), message);
        assert!(!sandbox.has("kernel.o"));
    }
}

#[test]
fn the_first_use_may_be_parallel_or_have_nowhere_to_write() {
    let sandbox = kernel::sandbox();
    sandbox.ok("seq 6 | XDG_CACHE_HOME=$PWD/fresh xargs -P6 -I% tailor-cc -O2 -c kernel.c -o %.o; cmp 1.o 6.o");
    assert_eq!(
        sandbox.ok("find fresh -type f -printf '%f\n' | sort"),
        "libtailor_frontend.so\nrounding.h\n"
    );
    sandbox.ok("env -u XDG_CACHE_HOME HOME=/proc/none tailor-cc -O2 -c kernel.c; cmp 1.o kernel.o");
    sandbox.ok("env -u XDG_CACHE_HOME -u HOME tailor-cc -O2 -fno-integrated-cc1 -c kernel.c; cmp 1.o kernel.o");
}

#[test]
fn a_missing_or_mismatched_llvm_says_what_to_install() {
    let sandbox = kernel::sandbox();
    let compile = "TAILOR_LLVM_PREFIX=$PWD/llvm tailor-cc kernel.c";
    assert_matches(
        &sandbox.fails(compile),
        r"llvm/bin/clang is missing\n.*apt-get install clang-22",
    );
    sandbox.ok("mkdir -p llvm/bin llvm/lib/clang/14; touch llvm/bin/clang");
    assert_matches(&sandbox.fails(compile), r"is of another version\n.*apt-get install clang-22");
    let doctor = sandbox.run("TAILOR_LLVM_PREFIX=$PWD/llvm tailor doctor");
    assert_eq!(doctor.status, 1);
    assert_matches(&doctor.stdout, r"FAILED +clang");
}
