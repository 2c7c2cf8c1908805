#!/bin/sh
# No version calls a vector routine that its CPU lacks, and LTO brings none into a strict clone.
set -e
echo '#include <math.h>
float decay(float x) { return expf(-x); }' >decay.c
cat >main.c <<'E'
#include <math.h>
#include <stdio.h>
float decay(float);
MARK __attribute__((noinline)) void fill(float *restrict y, float *restrict x, int n) {
  for (int i = 0; i < n; i++) x[i] = (float)(i * i + n) / 613;
  for (int i = 0; i < n; i++) y[i] = CALL(x[i]);
}
int main(void) {
  float x[64], y[64];
  for (int n = 1; n < 64; n++) {
    fill(y, x, n);
    for (int i = 0; i < n; i++) printf("%a\n", y[i]);
  }
}
E
build() { tailor-cc -O2 -fno-math-errno -fveclib=libmvec "$@" main.c decay.c -lmvec -lm -o program; }
for flags in '-DCALL=expf -DMARK=__attribute__((clone))' '-DCALL=decay -DMARK= -fclone=all -flto=thin -fuse-ld=lld'; do
  build $flags
  TAILOR_CPU=x86-64 ./program >low
  ./program | cmp low -
done
build -ffast-math -DCALL=expf '-DMARK=__attribute__((target_clones("avx", "x86-64-v3", "default")))'
qemu-x86_64 -cpu SandyBridge ./program >/dev/null 2>&1
llvm-nm program | grep -q _ZGVdN8v_expf
