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

/// A workspace of a program and a library that is a `cdylib` too.
fn workspace() -> Sandbox {
    let sandbox = Sandbox::with(
        "Cargo.toml",
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nsquares.path = 'squares'\n[workspace]\n[lints.rust]\nunexpected_cfgs = 'allow'\n",
    );
    sandbox.write("src/main.rs", PROGRAM);
    sandbox.write(
        "squares/Cargo.toml",
        "[package]\nname = 'squares'\nedition = '2024'\n[lib]\ncrate-type = ['lib', 'cdylib']\n",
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
    for artifact in ["app", "libsquares.so"] {
        assert_matches(&log, &format!("Tailored /.*/{OUT}/release/{artifact}\n"));
        assert_matches(
            &sandbox.ok(&format!("tailor inspect {OUT}/release/{artifact}")),
            "squares::sum: cloned because",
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
