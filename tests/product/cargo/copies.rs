//! `-fclone-reparse`: one copy of the program for each level.

use super::{OUT, future_rustc, line, log, package, refusal};
use crate::support::{Sandbox, assert_lacks, assert_matches};

const FLAGS: &str = "--release -fclone-reparse -fclone-targets=x86-64-v3,x86-64-v4";

/// Compiles C as the `cc` crate does, with a macro if the level has AVX2.
const BUILD_SCRIPT: &str = r#"
fn main() {
    let features = std::env::var("CARGO_CFG_TARGET_FEATURE").unwrap();
    let line = format!(
        "for file in *.c; do $CC_x86_64_unknown_linux_gnu -g -O2 -fPIC $CFLAGS_x86_64_unknown_linux_gnu -DWIDE={} -c $file -o $OUT_DIR/$file.o; done
         ar rs $OUT_DIR/libdep.a $OUT_DIR/*.o", u8::from(features.contains("avx2")));
    assert!(std::process::Command::new("sh").args(["-ec", &line]).status().unwrap().success());
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-env=FEATURES={features}");
    println!("cargo::rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
    println!("cargo::rustc-link-lib=static=dep");
}
"#;

const DEPENDENCY: &str = r#"
#include <unistd.h>
int called_back(int);
__attribute__((constructor(300))) static void start(void) { (void)!write(1, "C ", 2); }
int twice_back(int number, int (*expected)(int)) { return expected == called_back ? called_back(2 * number) : 0; }
"#;

const CALLER: &str = r#"
#include <string.h>
double report(double, long, char, char, char, char, char, char);
extern int COUNTER;
extern const char *GREETING;
int main(void) { return report(1.5, 4, 1, 2, 3, 4, 5, 6) != 15 || COUNTER != 6 || strcmp(GREETING, "hello"); }
"#;

const LEVEL: &str =
    r#"const LEVEL: &str = if cfg!(target_feature = "avx2") { "wide" } else { "narrow" };"#;

fn stateful(profile: &str) -> Sandbox {
    let manifest =
        format!("[lib]\ncrate-type = ['lib', 'cdylib', 'staticlib']\n[profile.release]\n{profile}");
    let sandbox =
        package(&manifest, "fn main() { assert_eq!(app::report(1.5, 4, 1, 2, 3, 4, 5, 6), 15.0) }");
    sandbox.write("src/lib.rs", include_str!("inputs/stateful.rs"));
    sandbox.write("build.rs", BUILD_SCRIPT);
    sandbox.write("dep.c", DEPENDENCY);
    sandbox.write("c/caller.c", CALLER);
    sandbox
}

/// Runs a program of that library at each level of this CPU, and on the oldest.
#[track_caller]
fn check_levels(sandbox: &Sandbox, program: &str) {
    let capped = |name: String| {
        let level = if name.contains("v4") {
            "v4"
        } else if name.contains("v3") {
            "v3"
        } else {
            "v1"
        };
        (format!("TAILOR_CPU={name}"), level)
    };
    let oldest = ("qemu-x86_64 -cpu qemu64".to_owned(), "v1");
    for (runner, at) in sandbox.levels().into_iter().map(capped).chain([oldest]) {
        let expected =
            format!("early:{at} C late:{at} back:{at} [\"{at}\"] {} 7\nend:{at} ", at != "v1");
        assert_eq!(sandbox.ok(&format!("{runner} {program}")), expected, "{runner} {program}");
    }
}

#[test]
fn only_the_chosen_copy_lives_in_a_program_and_in_both_kinds_of_library() {
    let sandbox = stateful("debug = true");
    log(&sandbox, &format!("cargo tailor build {FLAGS}"));
    let app = format!("{OUT}/release/app");
    check_levels(&sandbox, &app);
    for linker in ["bfd", "gold", "lld", "mold"] {
        sandbox.ok(&format!(
            "gcc -fuse-ld={linker} -Wl,--gc-sections c/caller.c {OUT}/release/libapp.a -o static"
        ));
        check_levels(&sandbox, "./static");
    }
    sandbox.ok(&format!("gcc c/caller.c $PWD/{OUT}/release/libapp.so -o dynamic"));
    check_levels(&sandbox, "./dynamic");
    let exported =
        sandbox.ok(&format!("llvm-nm -D --defined-only {OUT}/release/libapp.so | cut -c18-"));
    assert_eq!(exported, "D COUNTER\nD GREETING\nD HANDLER\nT called_back\nT report\n");
    assert_eq!(sandbox.ok(&format!("llvm-nm {app} | grep -c ' twice_back$'")), "1\n");

    assert_matches(
        &sandbox.ok(&format!("tailor inspect {app}")),
        "app: .*\n  x86-64-v4 .*\n  x86-64-v3 .*\n  default",
    );
    sandbox.ok(&format!("llvm-strip {app} -o stripped; tailor inspect --check stripped"));
    assert_matches(
        &sandbox.run(&format!("RUST_BACKTRACE=1 {app}")).stderr,
        r"app::give_up\n +at .*src/lib.rs:\d+",
    );
    let debugged =
        sandbox.ok(&format!("gdb -q -batch -ex 'break app::give_up' -ex run -ex backtrace {app}"));
    assert_matches(&debugged, r"#0 +app::give_up \(\) at src/lib.rs");
    assert_lacks(&log(&sandbox, &format!("cargo tailor build {FLAGS}")), "Compiling");
}

#[test]
fn lto_and_a_newer_rustc_give_the_same() {
    let sandbox = stateful("lto = 'fat'");
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml").replace(", 'cdylib', 'staticlib'", ""));
    let future = future_rustc(&sandbox);
    for rustc in ["", future] {
        log(&sandbox, &format!("{rustc} cargo tailor build {FLAGS}"));
        check_levels(&sandbox, &format!("{OUT}/release/app"));
    }
    let said = refusal(&sandbox, &format!("{future} cargo tailor build {FLAGS} -fcorrect-libm"));
    assert_matches(&said, "-fcorrect-libm needs tailor's passes");
}

#[test]
fn c_that_differs_by_level_or_adds_to_a_registry_goes_into_each_copy() {
    let main = r#"unsafe extern "C" { safe fn wide() -> i32; safe fn own() -> i32; static __start_both: u8; static __stop_both: u8; }
        #[used] #[unsafe(link_section = "both")] static OURS: u8 = 1;
        fn main() { println!("{} {}", wide(), own() + unsafe { (&raw const __stop_both).offset_from(&raw const __start_both) } as i32) }"#;
    let sandbox = package("", main);
    sandbox.write("build.rs", BUILD_SCRIPT);
    sandbox.write("wide.c", "int wide(void) { return WIDE; }");
    sandbox.write("own.c", "__attribute__((used, retain, section(\"both\"))) static const char theirs = 2; int own(void) { return 0; }");
    log(&sandbox, &format!("cargo tailor build {FLAGS}"));
    assert_eq!(sandbox.ok(&format!("TAILOR_CPU=x86-64 {OUT}/release/app")), "0 2\n");
    if sandbox.runs("x86-64-v3") {
        assert_eq!(sandbox.ok(&format!("{OUT}/release/app")), "1 2\n");
    }
}

#[test]
fn constructors_keep_their_order_and_a_level_may_have_a_library_of_its_own() {
    let main = r#"#[cfg(target_feature = "avx2")] #[link(name = "gmp")] unsafe extern "C" { safe static __gmp_bits_per_limb: i32; }
        #[cfg(not(target_feature = "avx2"))] #[allow(non_upper_case_globals)] static __gmp_bits_per_limb: i32 = 0;
        fn main() { print!(" {}", __gmp_bits_per_limb) }"#;
    let sandbox = package("", main);
    sandbox.write("build.rs", BUILD_SCRIPT.replace("static=dep", "static:+whole-archive=dep"));
    for (file, text) in [("a.c", "\"a\""), ("b.c", "WIDE ? \"B\" : \"b\""), ("c.c", "\"c\"")] {
        let start = format!(
            "__attribute__((constructor)) static void start(void) {{ (void)!write(1, {text}, 1); }}"
        );
        sandbox.write(file, format!("#include <unistd.h>\n{start}"));
    }
    log(&sandbox, &format!("cargo tailor build {FLAGS}"));
    assert_eq!(sandbox.ok(&format!("TAILOR_CPU=x86-64 {OUT}/release/app")), "abc 0");
    if sandbox.runs("x86-64-v3") {
        assert_eq!(sandbox.ok(&format!("{OUT}/release/app")), "aBc 64");
    }
}

#[test]
fn data_that_cannot_be_one_object_is_refused_by_name() {
    let sandbox = package("autobins = false\n[lib]\ncrate-type = ['cdylib']", "");
    let cases = [
        (
            "static NAME: &str = LEVEL;",
            "variable 'NAME', because it has another size or value for x86-64-v3",
        ),
        (
            "static TABLE: fn() -> &'static str = || LEVEL;",
            "variable 'TABLE', because it points to functions",
        ),
        (
            "#[cfg(not(target_feature = \"avx2\"))] fn old() {}",
            "function 'old', because the copy for x86-64-v3 does not define it",
        ),
    ];
    for (item, cause) in cases {
        sandbox.write("src/lib.rs", format!("{LEVEL} #[unsafe(no_mangle)] {item}"));
        assert_matches(
            &refusal(&sandbox, &format!("cargo tailor build {FLAGS}")),
            &format!("error: -fclone-reparse cannot export the {cause}"),
        );
        assert!(!sandbox.has(&format!("{OUT}/release/libapp.so")));
    }
}

#[test]
fn a_level_with_a_lower_ones_code_adds_nothing() {
    let sandbox = package("autobins = false\n[lib]\ncrate-type = ['cdylib']", "");
    let inspect = format!(
        "cargo tailor build -q --release -fclone-reparse; tailor inspect {OUT}/release/libapp.so"
    );
    sandbox.write("src/lib.rs", "#[unsafe(no_mangle)] fn next(n: u32) -> u32 { n + 1 }");
    assert_matches(&log(&sandbox, &inspect), "no cloned functions");
    sandbox.write(
        "src/lib.rs",
        format!("{LEVEL} #[unsafe(no_mangle)] fn level() -> usize {{ LEVEL.len() }}"),
    );
    assert_matches(&log(&sandbox, &inspect), "level\n  x86-64-v3 .*\n  default");
}

#[test]
fn run_test_and_install_take_the_flag_and_a_levels_own_files_count() {
    let manifest = "[package.metadata.tailor]\nclone-reparse = true\nclone-targets = ['x86-64-v3']\n\
                    [target.'cfg(target_feature = \"avx2\")'.dependencies]\nwide.path = 'wide'";
    let main = r#"#[cfg(target_feature = "avx2")] use wide::NAME;
        #[cfg(not(target_feature = "avx2"))] const NAME: &str = "narrow";
        fn main() { print!("{NAME} {}", std::env::args().count()) }"#;
    let sandbox = package(manifest, main);
    sandbox.write("wide/Cargo.toml", "[package]\nname = 'wide'\nedition = '2024'\n");
    sandbox.write("wide/src/lib.rs", "pub const NAME: &str = \"wide\";");
    let test = r#"#[test] fn agrees() {
        let said = std::process::Command::new(env!("CARGO_BIN_EXE_app")).output().unwrap().stdout;
        println!("saw {}", String::from_utf8(said).unwrap());
        assert!(cfg!(target_feature = "avx2"));
    }"#;
    sandbox.write("tests/whole.rs", test);
    assert_eq!(log(&sandbox, "TAILOR_CPU=x86-64-v2 cargo tailor run -q one two"), "narrow 3");
    if !sandbox.runs("x86-64-v3") {
        return;
    }
    assert_eq!(log(&sandbox, "cargo tailor run -q"), "wide 1");
    sandbox.write("wide/src/lib.rs", "pub const NAME: &str = \"wider\";");
    assert_matches(&log(&sandbox, "cargo tailor test -- --nocapture"), "saw wider 1");
    sandbox.ok(&line("cargo tailor install --path . --root installed; rm -r target"));
    assert_eq!(
        sandbox.ok("installed/bin/app; TAILOR_CPU=x86-64 installed/bin/app"),
        "wider 1narrow 1"
    );
}

#[test]
fn each_copy_goes_through_the_passes() {
    let main = "fn main() { print!(\"{:x}\", std::hint::black_box(f64::from_bits(0x3fd452e4fef53634)).sin().to_bits()) }";
    let sandbox = package("", &format!("{LEVEL} #[used] static KEPT: &str = LEVEL; {main}"));
    log(&sandbox, "cargo tailor build --release -fclone-reparse -fcorrect-libm");
    assert_lacks(&sandbox.ok(&format!("llvm-nm -D {OUT}/release/app")), " sin@");
    for level in sandbox.levels() {
        assert_eq!(
            sandbox.ok(&format!("TAILOR_CPU={level} {OUT}/release/app")),
            "3fd3fbe33871e067"
        );
    }
}
