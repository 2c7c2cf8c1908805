// Under -ftrapping-math no flag is lost or made up, in loops that vectorize or anywhere else.
// NOT-WINDOWS: MinGW's library raises other flags
// FLAGS: -O2 -ftrapping-math -lm
// FLAGS: -O3 -ffp-model=strict -fno-math-errno -lm
// LEVELS: all
// ASM-MUST: divpd
#include "inputs/check.h"

enum { N = 203 };
double x[N], y[N];

__attribute__((noinline)) void reciprocals(void) {
  for (int i = 0; i < N; i++)
    y[i] = x[i] != 0 ? 1 / x[i] : 0;
}

__attribute__((noinline)) int classify(double v) {
  unsigned long long bits;
  memcpy(&bits, &v, sizeof bits);
  return isnan(v) + __builtin_isinf(v) + ((bits >> 52 & 0x7ff) == 0x7ff);
}

static double square(double v) { return v * v; }

int main(void) {
  for (int i = 0; i < N; i++)
    x[i] = i % 3 * 2;
  volatile double signaling = __builtin_nans(""), huge = 0x1p900;
  double before = huge * huge;
  feclearexcept(FE_ALL_EXCEPT);
  reciprocals();
  MUST(classify(signaling) == 2);
  MUST(!fetestexcept(FE_ALL_EXCEPT));
  SAME(before, INFINITY);
  x[77] = 3;
  reciprocals();
  MUST(fetestexcept(FE_ALL_EXCEPT) == FE_INEXACT);
  square(huge);
  MUST(fetestexcept(FE_OVERFLOW));
  sqrt(-1);
  MUST(fetestexcept(FE_INVALID));
  log(0);
  MUST(fetestexcept(FE_DIVBYZERO));
  return bad;
}
