//! Cargo's configuration counts as it does for cargo, and what tailor has to say reaches the user.

use super::{OUT, SQUARES, line, log, package, refusal};
use crate::support::{Sandbox, assert_lacks, assert_matches};

fn code_of(sandbox: &Sandbox, program: &str, function: &str) -> String {
    sandbox.ok(&format!("llvm-objdump -dC {OUT}/{program} | awk '/^[0-9a-f]+ <{function}/,/^$/'"))
}

#[test]
fn a_build_script_sees_the_users_settings_and_may_run_cargo() {
    let sandbox = package("[lints.rust]\nunexpected_cfgs = 'allow'", SQUARES);
    sandbox.write("inner/Cargo.toml", "[workspace]\n[package]\nname = 'inner'\nedition = '2024'\n");
    sandbox.write("inner/src/lib.rs", "");
    let script = r#"use std::env::var;
        fn main() {
            assert!(cfg!(extra));
            let named = |name| var(format!("{name}_x86_64_unknown_linux_gnu")).or(var(name)).unwrap();
            assert_eq!([named("CC"), named("CXX")], ["gcc", "g++"]);
            let mut cargo = std::process::Command::new(var("CARGO").unwrap());
            assert!(cargo.args(["build", "--manifest-path", "inner/Cargo.toml"]).status().unwrap().success());
        }"#;
    sandbox.write("build.rs", script);
    sandbox.write(".cargo/config.toml", "include = ['more.toml']\n");
    sandbox.write(".cargo/more.toml", "[env]\nCC = 'gcc'\n");
    for flags in ["", "-fclone-reparse -fclone-targets=avx2"] {
        let settings =
            r#"--config 'env.CXX.value="g++"' --config 'build.rustflags=["--cfg", "extra"]'"#;
        log(&sandbox, &format!("timeout 100 cargo tailor build {settings} {flags}"));
    }
}

#[test]
fn other_targets_build_as_with_cargo() {
    let sandbox = package("autobins = false\n[lib]\ncrate-type = ['cdylib']", "");
    sandbox.write("src/lib.rs", "#![feature(no_core)]\n#![no_core]\n");
    let build = r#"RUSTC_BOOTSTRAP=1 cargo tailor build --release --config 'build.target="wasm32-unknown-unknown"'"#;
    assert_matches(&log(&sandbox, build), "does not clone for wasm32");
    assert!(
        sandbox.has("target/tailor/wasm32-unknown-unknown/release/app.wasm") && !sandbox.has(OUT)
    );
    assert_matches(
        &refusal(&sandbox, &format!("{build} -fvector-sums")),
        "-fvector-sums is not available for wasm32",
    );
}

#[test]
fn the_projects_linker_wrapper_and_folders_are_used() {
    let sandbox = package("", SQUARES);
    sandbox.write("tools/gcc-bfd", "#!/bin/sh\ntouch linked; exec gcc \"$@\" -fuse-ld=bfd\n");
    sandbox.write("tools/wrap", "#!/bin/sh\ntouch wrapped; exec \"$@\"\n");
    let config = "[build]\nrustc-wrapper = 'tools/wrap'\ntarget-dir = 'an out'\nbuild-dir = 'parts'\n\
                  [target.x86_64-unknown-linux-gnu]\nlinker = 'tools/gcc-bfd'\n";
    sandbox.write(".cargo/config.toml", config);
    assert_eq!(log(&sandbox, "chmod +x tools/*; cargo tailor run -q --release"), "8991\n");
    assert!(
        ["linked", "wrapped", "parts/tailor"].iter().all(|file| sandbox.has(file))
            && !sandbox.has("parts/release")
    );
    assert_matches(
        &sandbox.ok("tailor inspect 'an out'/tailor/*/release/app"),
        "app::squares: cloned",
    );
}

#[test]
fn assembly_includes_todays_file_from_rustcs_folder() {
    let main = r#"std::arch::global_asm!(".pushsection .rodata", ".globl BYTE", "BYTE: .incbin \"byte\"", ".popsection");
        unsafe extern "C" { safe static BYTE: u8; }
        fn main() { print!("{}", BYTE as char) }"#;
    let sandbox = package("[profile.release]\nlto = true", main);
    for byte in ["a", "b"] {
        sandbox.write("byte", byte);
        assert_eq!(
            log(&sandbox, "touch src/main.rs; TMPDIR=$PWD/none cargo tailor run -q --release"),
            byte
        );
    }
}

#[test]
fn the_table_of_a_downloaded_package_is_reported() {
    let sandbox = package("[package.metadata.tailor]\nvector-sums = true", SQUARES);
    sandbox.ok("git init -q; git add .; git -c user.name=a -c user.email=a@localhost commit -qm a");
    let said = log(&sandbox, "cargo tailor install --git file://$PWD --root installed");
    assert_matches(&said, "the metadata.tailor of 'app' is not read");
}

#[test]
fn each_crate_has_its_own_profile() {
    let manifest = "[dependencies]\ndep.path = 'dep'\n[profile.dev]\nopt-level = 1\n[profile.dev.package.dep]\nopt-level = 3";
    let sandbox =
        package(manifest, "fn main() { dep::halve(&mut vec![1.0; std::env::args().count()]) }");
    sandbox.write("dep/Cargo.toml", "[package]\nname = 'dep'\nedition = '2024'\n");
    sandbox.write(
        "dep/src/lib.rs",
        "#[inline(never)] pub fn halve(v: &mut [f32]) { v.iter_mut().for_each(|x| *x *= 0.3) }",
    );
    log(&sandbox, "cargo tailor build");
    assert_matches(&code_of(&sandbox, "debug/app", "dep::halve"), "vmulps");
}

#[test]
fn rustcs_code_generation_options_count() {
    let main = "#[inline(never)] fn bits(a: u64, b: u64) -> u32 { a.count_ones() + b.count_ones() }
        #[used] static KEPT: fn(u64, u64) -> u32 = bits;";
    let sandbox = package("", &[main, SQUARES].concat());
    log(
        &sandbox,
        "RUSTFLAGS='-Cno-vectorize-loops -C no-vectorize-slp' cargo tailor build --release",
    );
    assert_lacks(&code_of(&sandbox, "release/app", "app::squares"), "pmul");

    let small = "cargo tailor build --release --config 'profile.release.opt-level=\"s\"'";
    let inspect = format!("tailor inspect {OUT}/release/app");
    assert_matches(&log(&sandbox, &format!("{small}; {inspect}")), "no cloned functions");
    assert_matches(
        &log(&sandbox, &format!("{small} -fclone=auto; {inspect}")),
        "app::bits: cloned",
    );

    let split = "CARGO_PROFILE_RELEASE_DEBUG=true CARGO_PROFILE_RELEASE_SPLIT_DEBUGINFO=packed";
    for flags in ["", "-fclone-reparse"] {
        log(&sandbox, &format!("{split} cargo tailor build --release {flags}"));
        let parts = sandbox.ok(&format!("llvm-dwarfdump --name squares {OUT}/release/app.dwp"));
        assert_matches(&parts, r#"DW_AT_name\s+\("squares"\)"#);
    }
    assert_matches(
        &log(&sandbox, "cargo tailor rustc --release -- --emit asm"),
        "--emit=asm shows 'app' before",
    );
}

#[test]
fn a_packages_table_counts_however_it_is_named() {
    let sandbox = package(
        "[package.metadata.tailor]\nclone = 'marked'\n[dependencies]\ndep.path = 'dep'",
        SQUARES,
    );
    sandbox.write("dep/Cargo.toml", "[package]\nname = 'dep'\nedition = '2024'\n");
    sandbox.write("dep/src/lib.rs", "");
    let inspect = format!("tailor inspect {OUT}/release/app");
    for selection in ["-p app@0.1.0", "-papp", "--workspace --bin app", "--workspace --exclude dep"]
    {
        let said =
            log(&sandbox, &format!("cargo tailor build -q --release {selection}; {inspect}"));
        assert_matches(&said, "^[^\n]*no cloned functions");
    }
    assert_matches(
        &log(&sandbox, "cargo tailor check --workspace"),
        "Cargo.toml: metadata.tailor is ignored",
    );
}

#[test]
fn warnings_and_remarks_reach_the_user_also_for_a_fresh_crate() {
    let probe = r#"#[allow(named_asm_labels)] #[inline(never)]
        fn probe() { unsafe { std::arch::asm!(".globl site", "site:", "nop") } }"#;
    let sandbox = package(
        "[profile.release]\ndebug = 1",
        &[probe, SQUARES].concat().replace("main() {", "main() { probe();"),
    );
    sandbox.write("src/bin/other.rs", "fn main() {}");
    let build = "cargo tailor build --release -fhotspot=probe,sqares -Rpass=tailor";
    for _ in 0..2 {
        let said = log(&sandbox, build);
        assert_matches(
            &said,
            "warning: 'app::probe' is not cloned because .*\n --> .*src/main.rs:2",
        );
        assert_matches(&said, "remark: 'app::squares' is cloned for x86-64-v3");
        assert_eq!(said.matches("matches no function").count(), 1, "{said}");
        assert_matches(&said, "the hotspot 'sqares' matches no function");
    }
    let json = sandbox.ok(&line(&format!("{build} --message-format=json")));
    assert_matches(&json, r#""reason":"compiler-message".*'app::probe' is not cloned"#);
    assert_matches(
        &log(&sandbox, "cargo tailor run --bin app -fhotspot=probe"),
        "-fhotspot does not reach 'app'",
    );
    assert_matches(
        &refusal(&sandbox, "cargo tailor build --release -fclone-targets=avx3"),
        "error: .*unknown clone target 'avx3'",
    );
}
