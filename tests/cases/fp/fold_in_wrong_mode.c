// With constant operands, rint, nearbyint, sqrt, conversions and the sign of an exact zero follow the dynamic mode.
// FLAGS: -O0 -frounding-math -lm
// FLAGS: -O2 -frounding-math -lm
#include "inputs/check.h"
#pragma STDC FENV_ACCESS ON
int main(void) {
  volatile double r[7];
  volatile unsigned long long zero = 0;
  double two = 2;
  fesetround(FE_UPWARD);
  r[0] = nearbyint(2.25);
  r[1] = rint(-2.75);
  r[2] = (float)16777217;
  r[3] = sqrt(3.0);
  fesetround(FE_DOWNWARD);
  r[4] = two - two;
  r[5] = fma(two, two, -4.0);
  r[6] = (double)zero;
  fesetround(FE_TONEAREST);
  SAME(r[0], 3);
  SAME(r[1], -2);
  SAME(r[2], 16777218);
  SAME(r[3], 0x1.bb67ae8584cabp+0);
  SAME(r[4], -0.0);
  SAME(r[5], -0.0);
  SAME(r[6], 0.0);
  return bad;
}
