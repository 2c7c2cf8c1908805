#!/bin/sh
# In Rust, `sum` takes the manual's order, and math is correctly rounded where rustc would fold or rewrite it.
set -e
mkdir src
cat >Cargo.toml <<'T'
[package]
name = "numbers"
edition = "2024"

[package.metadata.tailor]
vector-sums = true
correct-libm = true
T
cat >src/main.rs <<'R'
use std::hint::black_box;

#[inline(never)]
fn total(terms: &[f64]) -> f64 {
    terms.iter().sum()
}

#[inline(never)]
fn sines(all: &mut [f64]) {
    all.iter_mut().for_each(|x| *x = x.sin());
}

fn main() {
    // Only the lane of the large term loses its small ones.
    let mut terms = vec![1.0; 64];
    terms[0] = 2f64.powi(53);
    assert_eq!(total(black_box(&terms)) - terms[0], 60.0);

    let (hard, sine) = (f64::from_bits(0x3fd452e4fef53634), f64::from_bits(0x3fd3fbe33871e067));
    let mut all = vec![hard; 41];
    sines(black_box(&mut all));
    assert!(all.iter().all(|&x| x == sine) && hard.sin() == sine);
    assert_eq!(8f64.powf(black_box(f64::from_bits(0x4055555555555555))).to_bits(), 0x4fefffffffffffa7);
}
R
cargo tailor build --release 2>said
program=target/tailor/x86_64-unknown-linux-gnu/release/numbers
for level in $(tailor cpu --levels); do TAILOR_CPU=$level $program; done
tailor inspect $program >clones
grep -q 'total: cloned' clones
grep -q 'sines: cloned' clones
cargo tailor build 2>said
grep -q "fcorrect-libm does not reach 'numbers' at opt-level 0" said
