#!/bin/sh
# Every function gives MPFR's result in four modes, on three architectures and at every level.
set -e
inputs=$(dirname "$0")/inputs
clang -O1 -w -DROWS=333 "$inputs/oracle.c" -lmpfr -o oracle
./oracle >rows
build() { env -u TAILOR_VERIFY_EACH tailor-cc -std=gnu23 -O2 -w -frounding-math -fcorrect-libm -DROWS=333 "$@" "$inputs/check.c" -lm; }
build
for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out <rows; done
qemu-x86_64 -cpu qemu64 ./a.out <rows
for arch in aarch64 riscv64; do
  build --target=$arch-linux-gnu -static -fno-clone
  qemu-$arch ./a.out <rows
done
