//! What each subcommand builds.

use super::{OUT, SQUARES, future_rustc, line, log, package, refusal};
use crate::support::{Sandbox, assert_lacks, assert_matches};

const LIBRARY: &str = r#"
/// ```
/// assert_eq!(squares::sum(&[1, 2, 3]), 14);
/// ```
#[inline(never)]
pub fn sum(cells: &[u32]) -> u32 {
    cells.iter().fold(0, |sum, cell| sum.wrapping_add(cell.wrapping_mul(*cell)))
}

#[unsafe(no_mangle)]
pub extern "C" fn exported(cells: &[u32; 512]) -> u32 {
    sum(std::hint::black_box(cells))
}

#[test]
fn adds_up() {
    assert_eq!(sum(&[2; 100]), 400);
}
"#;

const PROGRAM: &str = r#"
fn main() {
    let cells: Vec<u32> = (0..std::hint::black_box(1000)).collect();
    println!("{} {}", squares::sum(&cells), cfg!(from_user));
}
"#;

const CALLER: &str = r#"
#include <stdio.h>
unsigned exported(const unsigned *cells);
int main(void) { printf("%u\n", exported((unsigned[512]){3, [511] = 4})); }
"#;

/// Compiles C as the `cc` crate does, which is not at hand without a registry.
const BUILD_SCRIPT: &str = r#"
fn main() {
    let line = "$CC_x86_64_unknown_linux_gnu -O3 -fPIC $CFLAGS_x86_64_unknown_linux_gnu -c scale.c -o $OUT_DIR/scale.o \
        && ar rs $OUT_DIR/libscale.a $OUT_DIR/scale.o";
    assert!(std::process::Command::new("sh").args(["-c", line]).status().unwrap().success());
    println!("cargo::rerun-if-env-changed=CFLAGS_x86_64_unknown_linux_gnu");
    println!("cargo::rustc-link-search={}", std::env::var("OUT_DIR").unwrap());
    println!("cargo::rustc-link-lib=static=scale");
}
"#;

const TRAINED: &str = r#"
unsafe extern "C" {
    fn scale(cells: *mut u32, count: i32);
}

fn main() {
    let mut cells = vec![1; 4096];
    println!("{}", squares::sum(std::hint::black_box(&cells)));
    for _ in 0..2000 {
        unsafe { scale(cells.as_mut_ptr(), 4096) };
    }
}
"#;

/// A workspace of a program and a library that is a `cdylib` and a `staticlib` too.
fn workspace() -> Sandbox {
    let sandbox = Sandbox::with(
        "Cargo.toml",
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nsquares.path = 'squares'\n[workspace]\n[lints.rust]\nunexpected_cfgs = 'allow'\n",
    );
    sandbox.write("src/main.rs", PROGRAM);
    sandbox.write(
        "squares/Cargo.toml",
        "[package]\nname = 'squares'\nedition = '2024'\n[lib]\ncrate-type = ['lib', 'cdylib', 'staticlib']\n",
    );
    sandbox.write("squares/src/lib.rs", LIBRARY);
    sandbox
}

#[test]
fn a_workspace_builds_with_clones_and_leaves_plain_cargo_fresh() {
    let sandbox = workspace();
    sandbox.write("build.rs", "fn main() {}");
    sandbox.write(".cargo/config.toml", "[build]\nrustflags = ['--cfg', 'from_user']\n");
    sandbox.ok(&line("cargo build --release"));
    let log = sandbox.ok(&line("cargo tailor build --release --workspace 2>&1"));
    for (artifact, member) in [("app", ""), ("libsquares.so", ""), ("libsquares.a", r" in \S+\.o")]
    {
        assert_matches(&log, &format!("Tailored /.*/{OUT}/release/{artifact}\n"));
        assert_matches(
            &sandbox.ok(&format!("tailor inspect {OUT}/release/{artifact}")),
            &format!("squares::sum{member}: cloned because"),
        );
    }
    for runner in ["", "TAILOR_CPU=x86-64-v3", "qemu-x86_64 -cpu qemu64"] {
        assert_eq!(sandbox.ok(&format!("{runner} {OUT}/release/app")), "332833500 true\n");
    }
    assert_lacks(
        &sandbox.ok(&format!("llvm-nm {OUT}/release/build/app-*/build-script-build")),
        "tailor_detect",
    );
    for again in ["cargo build --release", "cargo tailor build --release --workspace"] {
        assert_lacks(&sandbox.ok(&line(&format!("{again} 2>&1"))), "Compiling");
    }
    sandbox.write("caller.c", CALLER);
    sandbox.ok(&format!("gcc caller.c {OUT}/release/libsquares.a -o caller"));
    assert_eq!(sandbox.ok("./caller; qemu-x86_64 -cpu qemu64 ./caller"), "25\n25\n");

    sandbox.ok(&line("cargo tailor build --release -fno-clone"));
    assert_matches(
        &sandbox.ok(&format!("tailor inspect {OUT}/release/app")),
        "no cloned functions",
    );
}

#[test]
fn lto_panic_and_metadata_settings_are_honoured() {
    let sandbox = workspace();
    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "[profile.release]\nlto = 'fat'\npanic = 'abort'\n[package.metadata.tailor]\nclone-targets = ['avx2+fma']\n");
    sandbox.ok(&line("RUSTFLAGS='--cfg from_user' cargo tailor install --path . --root installed"));
    assert_eq!(sandbox.ok("installed/bin/app"), "332833500 true\n");
    assert_matches(
        &sandbox.ok("tailor inspect installed/bin/app"),
        r"squares::sum: .*\n  avx2\+fma .*\n  default",
    );

    sandbox.write("Cargo.toml", sandbox.read("Cargo.toml") + "clone = 'everything'\n");
    assert_matches(
        &sandbox.fails(&line("cargo tailor build")),
        "Cargo.toml: in metadata.tailor: invalid value 'everything'",
    );
}

#[test]
fn tests_and_doctests_run_and_a_programs_status_is_ours() {
    let sandbox = workspace();
    let report = sandbox.ok(&line("cargo tailor test --release -p squares -fhotspot=sum"));
    assert_eq!(report.matches("test result: ok. 1 passed").count(), 2, "{report}");
    sandbox.write(
        "src/main.rs",
        "fn main() { std::process::exit(std::env::args().count() as i32 + 40) }",
    );
    assert_eq!(sandbox.run(&line("cargo tailor run -- -fclone")).status, 42);
}

#[test]
fn a_profile_chooses_among_rust_and_c_and_serves_later_builds() {
    let sandbox = workspace();
    sandbox.write("build.rs", BUILD_SCRIPT);
    sandbox.write("scale.c", "void scale(unsigned *v, int n) { while (n--) v[n] = v[n] * 7 + 1; }");
    sandbox.write("src/main.rs", TRAINED);
    let cloned_by = |build: &str| {
        sandbox.ok(&line(build));
        assert_eq!(sandbox.ok(&format!("{OUT}/release/app")), "4096\n");
        sandbox.ok(&format!("tailor inspect {OUT}/release/app | sed -n 's/: cloned because.*//p'"))
    };
    let build = "cargo tailor build --release";
    let training = format!("tailor profile --build '{build}' --train {OUT}/release/app");
    assert_eq!(cloned_by(&training), "scale\n");
    assert_matches(&cloned_by(build), "squares::sum\nscale\n");
    assert_eq!(cloned_by(&format!("{build} -fprofile-use=tailor.profdata")), "scale\n");

    sandbox.ok("head -c 100 tailor.profdata >cut.profdata");
    assert_matches(
        &sandbox.fails(&line(&format!("{build} -fprofile-use=cut.profdata"))),
        "cannot use the profile cut.profdata: ",
    );
}

#[test]
fn a_rustc_with_a_newer_llvm_is_refused_where_code_is_made() {
    let sandbox = workspace();
    let future = future_rustc(&sandbox);
    assert_matches(
        &refusal(&sandbox, &format!("{future} cargo tailor build")),
        "uses LLVM 31.0.0, whose bitcode.*\nPass -fclone-reparse",
    );
    log(&sandbox, &format!("{future} cargo tailor check"));
}

#[test]
fn a_dependency_is_finished_once_and_holds_plain_objects() {
    let sandbox = workspace();
    sandbox.write("squares/Cargo.toml", "[package]\nname = 'squares'\nedition = '2024'\n");
    (1..4).for_each(|n| sandbox.write(&format!("src/bin/more{n}.rs"), PROGRAM));
    let said = log(&sandbox, "cargo tailor build --release -Rpass=tailor");
    assert_eq!(said.matches("remark: 'squares::sum' is cloned").count(), 1, "{said}");
    let listed = sandbox.ok(&format!("tailor inspect {OUT}/release/deps/libsquares*.rlib"));
    assert_matches(&listed, r"squares::sum in \S+: cloned");
}

#[test]
fn doctests_and_incremental_builds_work_under_lto() {
    let sandbox = workspace();
    sandbox.write("squares/Cargo.toml", "[package]\nname = 'squares'\nedition = '2024'\n");
    sandbox.write(
        "Cargo.toml",
        sandbox.read("Cargo.toml") + "[profile.release]\nlto = true\nincremental = true\n",
    );
    let report = log(&sandbox, "cargo tailor test --release -p squares");
    assert_eq!(report.matches("test result: ok. 1 passed").count(), 2, "{report}");
    for (count, sum) in [("1000", "332833500"), ("3", "5")] {
        sandbox.write("src/main.rs", PROGRAM.replace("1000", count));
        assert_eq!(log(&sandbox, "cargo tailor run -q --release"), format!("{sum} false\n"));
        assert_matches(
            &sandbox.ok(&format!("tailor inspect {OUT}/release/app")),
            "squares::sum: cloned",
        );
    }
}

#[test]
fn a_wheel_builder_can_take_us_for_its_cargo() {
    let sandbox = workspace();
    let commands = "export CARGO=cargo-tailor; $CARGO --version; $CARGO metadata --format-version 1 >/dev/null
        $CARGO rustc -q -p squares --release --lib --crate-type cdylib --message-format json -- -Cstrip=symbols";
    let said = log(&sandbox, commands);
    assert_matches(
        &said,
        &format!(r#"(?s)^cargo 1\..*"filenames":\["[^"]*/{OUT}/release/libsquares.so"#),
    );
    assert_matches(
        &sandbox.ok(&format!("tailor inspect {OUT}/release/libsquares.so")),
        "x86-64-v3",
    );
}

#[test]
fn aliases_and_external_subcommands_build_with_our_flags() {
    let sandbox = package("", SQUARES);
    sandbox.write(".cargo/config.toml", "[alias]\nfast = 'b --release'\n");
    log(&sandbox, "cargo tailor fast -fclone-targets=avx2+bmi");
    assert_matches(&sandbox.ok(&format!("tailor inspect {OUT}/release/app")), r"avx2\+bmi");

    // Like many such tools, it expects the program in the folder that cargo's metadata names.
    let tool = r#"#!/bin/sh -e
        $CARGO --color never build --release $2
        tailor inspect $($CARGO metadata --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')/release/app"#;
    sandbox.write("home/bin/cargo-ship", tool);
    let said = log(&sandbox, "chmod +x home/bin/*; cargo tailor ship -q -fclone-targets=avx2+fma");
    assert_matches(&said, r"app::squares: .*\n  avx2\+fma");
    assert_matches(&refusal(&sandbox, "cargo tailor biuld"), "no such command: `biuld`");

    log(&sandbox, "cargo check && cargo tailor clean");
    assert!(sandbox.has("target/debug") && !sandbox.has("target/tailor"));
}
