// The same quotient computed before and after fesetround is rounded in each call's own mode.
// FLAGS: -O0 -frounding-math -lm
// FLAGS: -O2 -frounding-math -lm
#include "inputs/check.h"
__attribute__((noinline)) void enclose(double n, double d, double *out) {
  fesetround(FE_DOWNWARD);
  double lo = n / d;
  fesetround(FE_UPWARD);
  double hi = n / d;
  fesetround(FE_TONEAREST);
  out[0] = lo;
  out[1] = hi;
}
int main(void) {
  volatile double n = 2, d = 7;
  double r[2];
  enclose(n, d, r);
  SAME(r[0], 0x1.2492492492492p-2);
  SAME(r[1], 0x1.2492492492493p-2);
  return bad;
}
