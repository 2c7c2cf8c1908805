#!/bin/sh
# Loops call the vector routines, and those give what the scalar functions do, in every mode.
set -e
build() { tailor-cc -std=c23 -O2 -frounding-math -fcorrect-libm "$@" "$(dirname "$0")/inputs/sweep.c" -lm; }
build
test "$(nm a.out | grep -c ' __tailor_fused_libm_[a-z0-9]*_\(4\|8\|16\)_')" = 32
for level in $(tailor cpu --levels | tail -n +3); do TAILOR_CPU=$level ./a.out 100000; done
build --target=aarch64-linux-gnu -static
test "$(llvm-nm a.out | grep -c ' __tailor_libm_[a-z0-9]*_[24]_')" = 16
qemu-aarch64 ./a.out 10000
