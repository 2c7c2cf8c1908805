#!/bin/sh
# An SVE loop whose ordinary values wait on the stack for a change of mode compiles.
cat >a.c <<'C'
void add(double *restrict high, double *restrict a, int n) {
  for (int i = 0; i < n; i++) {
    float term = a[i] * 3;
    if (a[i] > 0) {
#pragma STDC FENV_ROUND FE_UPWARD
      high[i] += term;
    }
  }
}
C
tailor-cc --target=aarch64-linux-gnu -march=armv9-a -O2 -S a.c && grep -q addvl a.s
