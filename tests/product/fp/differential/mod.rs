//! Random programs, optimized and run on each target, against MPFR.
//!
//! `TAILOR_FP_SEEDS=N` runs N batches of programs in place of one, and `TAILOR_FP_ROUNDS` sets how often each is called.

mod generate;

use std::fs;
use std::path::Path;

use super::random::setting;
use crate::support::{Sandbox, checkout};

const PROGRAMS: usize = 60;

/// Builds one batch after another with `flags`, and checks it under each of `runners`.
fn check(salt: u64, compiler: &str, flags: &str, runners: &[String]) {
    let sources = checkout("tests/product/fp/differential");
    let (sources, rounds) = (sources.display(), setting("TAILOR_FP_ROUNDS", 60));
    for seed in (0..setting("TAILOR_FP_SEEDS", 1)).map(|batch| 100 * batch + salt) {
        let (ir, tables) = generate::programs(seed, PROGRAMS);
        // A copy outlives the sandbox, for whoever has to study a failure.
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("differential-{seed}.ll"));
        fs::write(&kept, &ir).unwrap();
        let sandbox = Sandbox::with("programs.ll", ir);
        sandbox.write("programs.inc", tables);
        sandbox.ok(&format!(
            "clang -O1 -I. '{sources}/oracle.c' -lmpfr -o oracle
             clang {compiler} -O1 -I. -c '{sources}/runner.c'
             {flags} {compiler} -Wno-override-module runner.o -static -lm -o runner"
        ));
        for runner in runners {
            let done = sandbox.run(&format!("{runner} ./runner {seed} {rounds} | ./oracle"));
            assert_eq!(
                done.status,
                0,
                "{}, {runner}:\n{}{}",
                kept.display(),
                done.stdout,
                done.stderr
            );
            print!("seed {seed} {runner}: {}", done.stdout);
        }
        fs::remove_file(kept).unwrap();
    }
}

const NATIVE: [String; 1] = [String::new()];
const AARCH64: &str = "--target=aarch64-linux-gnu";
const RISCV: &str = "--target=riscv64-linux-gnu";

#[test]
fn every_level_of_one_portable_binary() {
    let runners: Vec<_> =
        Sandbox::new().levels().iter().map(|level| format!("TAILOR_CPU={level}")).collect();
    check(1, "", "tailor-cc -O2 -fclone=all programs.ll", &runners);
}

#[test]
fn unoptimized() {
    check(2, "", "tailor-cc -O0 programs.ll", &NATIVE);
}

#[test]
fn printed_after_optimizing_and_read_back() {
    check(
        3,
        "",
        "tailor opt -O3 -S -mcpu=x86-64 programs.ll -o again.ll; tailor-cc -O1 again.ll",
        &NATIVE,
    );
}

#[test]
fn aarch64() {
    check(4, AARCH64, "tailor-cc -O2 -fno-clone programs.ll", &["qemu-aarch64".to_owned()]);
}

#[test]
fn riscv() {
    check(5, RISCV, "tailor-cc -O2 -fno-clone programs.ll", &["qemu-riscv64".to_owned()]);
}

#[test]
fn aarch64_with_sve_and_half_arithmetic() {
    check(
        6,
        AARCH64,
        "tailor-cc -O2 -fno-clone -march=armv8.2-a+fp16+sve programs.ll",
        &["qemu-aarch64".to_owned()],
    );
}

#[test]
fn riscv_with_vectors_and_half_arithmetic() {
    let runner = "qemu-riscv64 -cpu rv64,v=true,vext_spec=v1.0,zfh=true".to_owned();
    check(7, RISCV, "tailor-cc -O2 -fno-clone -march=rv64gcv_zfh programs.ll", &[runner]);
}
