#!/bin/sh
# The SVE clone of a directed loop leaves the last iteration's value in a variable, at every length.
set -e
cat >a.c <<'C'
#include <tailor/rounding.h>
__attribute__((noinline)) double last(double *restrict a, double *restrict b, double *restrict c, float *restrict w, int n) {
  double t = 0;
#ifdef COPIES
#pragma clang loop interleave_count(COPIES)
#endif
  for (int i = 0; i < n; i++) {
    t = a[i];
    double x = tailor_sub_up(c[i], t);
    b[i] = tailor_fma_up(x, w[i], x);
    if (tailor_add_down(.1, c[i]) > .3)
      b[i] = c[i] > t ? tailor_sub_up(a[i], b[i]) : t;
  }
  return t;
}
double a[200], b[200], c[200];
float w[200];
int main(void) {
  for (int i = 0; i < 200; i++) a[i] = i + 1, c[i] = i % 3;
  for (int n = 2; n < 150; n++)
    if (last(a, b, c, w, n) != n) return 1;
}
C
for flag in -UCOPIES -DCOPIES=2 -DCOPIES=4; do
  tailor-cc --target=aarch64-linux-gnu -static -O2 $flag a.c -lm
  qemu-aarch64 ./a.out
done
