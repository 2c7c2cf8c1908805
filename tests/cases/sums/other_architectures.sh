#!/bin/sh
# The order is the same on AArch64 and RISC-V, with any vectors.
set -e
for arch in aarch64 riscv64; do
  tailor-cc --target=$arch-linux-gnu -static -O2 -fvector-sums -fopenmp-simd "$(dirname "$0")/forms.c"
  qemu-$arch -cpu max ./a.out
  TAILOR_CPU=$arch qemu-$arch -cpu max ./a.out
done
