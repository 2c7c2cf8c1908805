#!/bin/sh
# The sums of a pixel's four channels stay in one vector, though each is then clamped and rounded alone.
set -eu
mkdir -p src
printf '[package]\nname = "app"\nedition = "2024"\n[workspace]\n' >Cargo.toml
cat >src/main.rs <<'RUST'
fn level(x: f32) -> u8 {
    let whole = (if x < 0.0 { 0.0 } else if x > 255.0 { 255.0 } else { x }).round();
    assert!(whole > -1.0 && whole < 256.0);
    whole as u8
}
#[inline(never)]
fn filter(out: &mut [[u8; 4]], pixels: &[[f32; 4]], weights: &[f32]) {
    for (at, out) in out.iter_mut().enumerate() {
        let mut t = (0.0, 0.0, 0.0, 0.0);
        for (i, w) in weights.iter().enumerate() {
            let p = pixels[at + i];
            t = (t.0 + p[0] * w, t.1 + p[1] * w, t.2 + p[2] * w, t.3 + p[3] * w);
        }
        *out = [level(t.0), level(t.1), level(t.2), level(t.3)];
    }
}
fn main() {
    let mut out = vec![[0; 4]; std::env::args().count()];
    filter(&mut out, std::hint::black_box(&[[1.0, 2.0, 300.0, -4.0], [6.0, 8.0, 7.0, 1.0]]), std::hint::black_box(&[2.0, 0.5]));
    assert_eq!(out, [[5, 8, 255, 0]]);
}
RUST
cargo tailor run -q --release -fhotspot=filter -fclone-targets=x86-64-v3
objdump -d target/tailor/*/release/app | awk '/filter.*x86_64_v3>:/,/^$/' >clone
grep -q vmulps clone
! grep vmulss clone
