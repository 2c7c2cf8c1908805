//! `cargo tailor`.

use crate::support::{Sandbox, assert_lacks, assert_matches};

const OUT: &str = "target/tailor/x86_64-unknown-linux-gnu";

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

/// A shell line that sees none of the settings of the cargo that runs this test.
fn line(commands: &str) -> String {
    format!(
        "unset ${{!CARGO_@}} RUSTFLAGS RUSTC_WRAPPER CC CXX; export CARGO_HOME=$PWD/home\n{commands}"
    )
}

#[test]
fn a_workspace_builds_with_clones_and_leaves_plain_cargo_fresh() {
    let sandbox = workspace();
    sandbox.write("build.rs", "fn main() {}");
    sandbox.write(".cargo/config.toml", "[build]\nrustflags = ['--cfg', 'from_user']\n");
    sandbox.ok(&line("cargo build --release"));
    let log = sandbox.ok(&line("cargo tailor build --release --workspace 2>&1"));
    for (artifact, member) in
        [("app", ""), ("libsquares.so", ""), ("libsquares.a", r" in tailored-\d+\.o")]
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
        &sandbox.ok("llvm-nm target/tailor/release/build/app-*/build-script-build"),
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
fn a_rustc_with_a_newer_llvm_is_refused() {
    let sandbox = workspace();
    sandbox.write(
        "future",
        "#!/bin/sh\nrustc \"$@\" | sed 's/^LLVM version:.*/LLVM version: 31.0.0/'\n",
    );
    assert_matches(
        &sandbox.fails(&line("chmod +x future; RUSTC=$PWD/future cargo tailor build")),
        "uses LLVM 31.0.0, whose bitcode",
    );
}
