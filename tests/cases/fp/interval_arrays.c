// Loops over arrays of intervals, and running sums, give the bounds that one operation at a time gives.
// FLAGS: -O2 -lm
// FLAGS: -O3 -fclone=all -lm
// LEVELS: all
#include "../../../examples/interval.h"
#include "inputs/check.h"

enum { N = 67 };
static interval a[N], b[N], got[3][N];

static interval positive_product(interval x, interval y) {
  return (interval){tailor_mul_down(x.lo, y.lo), tailor_mul_up(x.hi, y.hi)};
}
static interval positive_quotient(interval x, interval y) {
  return (interval){tailor_div_down(x.lo, y.hi), tailor_div_up(x.hi, y.lo)};
}

__attribute__((noinline)) static interval loops(int n) {
  for (int i = 0; i < n; i++)
    got[0][i] = interval_add(a[i], b[i]);
  for (int i = 0; i < n; i++)
    got[1][i] = interval_add(positive_product(a[i], b[i]), point(0.1));
  for (int i = 0; i < n; i++)
    got[2][i] = positive_quotient(a[i], b[i]);
  interval horner = {0, 0};
  for (int i = 0; i < n; i++)
    horner = interval_add(positive_product(horner, point(0.7)), a[i]);
  return horner;
}

int main(void) {
#pragma STDC FENV_ACCESS ON
  for (int i = 0; i < N; i++)
    a[i] = (interval){1.0 / (i + 3), 1.0 / (i + 2)}, b[i] = (interval){i + 0.1, i + 0.3};
  volatile int n = N;
  interval horner = loops(n);
  for (int up = 0; up < 2; up++) {
    fesetround(up ? FE_UPWARD : FE_DOWNWARD);
    volatile double running = 0, product;
    for (int i = 0; i < N; i++) {
      volatile double x = up ? a[i].hi : a[i].lo, y = up ? b[i].hi : b[i].lo,
                      opposite = up ? b[i].lo : b[i].hi;
      SAME(up ? got[0][i].hi : got[0][i].lo, x + y);
      product = x * y;
      SAME(up ? got[1][i].hi : got[1][i].lo, product + 0.1);
      SAME(up ? got[2][i].hi : got[2][i].lo, x / opposite);
      product = running * 0.7;
      running = product + x;
    }
    SAME(up ? horner.hi : horner.lo, running);
  }
  return bad;
}
