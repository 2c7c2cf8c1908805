#!/bin/sh
# With a vector math library, a loop over expf gives the same bits on every level (or the build says that it will not).
set -e
cat > a.c <<'X'
#include <math.h>
#include <stdio.h>
#ifndef MARK
#define MARK
#endif
MARK __attribute__((noinline)) void decay(float *restrict y, const float *restrict x, int n) {
  for (int i = 0; i < n; i++) y[i] = expf(-x[i]) * 0.5f + x[i] * 0.25f;
}
int main(void) {
  float x[64], y[64];
  for (int n = 1; n < 64; n++) {
    for (int i = 0; i < n; i++) x[i] = (float)(i * 37 + n) / 613;
    decay(y, x, n);
    for (int i = 0; i < n; i++) printf("%a\n", y[i]);
  }
}
X
tailor-cc -O2 -fno-math-errno -fveclib=libmvec a.c -lmvec -lm -o a 2> said
[ -s said ] && exit 0
TAILOR_CPU=x86-64 ./a > low
./a > high
cmp low high
