// Under FENV_ROUND, operators, conversions and literals use the constant mode at run time, whatever the dynamic mode is.
// FLAGS: -O0 -std=c23 -frounding-math -lm
// FLAGS: -O2 -std=c23 -frounding-math -lm
#include "inputs/check.h"
static volatile double one = 1, tiny = 0x1p-70, seven = 7, r[7];
static volatile long long odd = (1LL << 53) + 1;
__attribute__((noinline)) static void up(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  r[0] = one + tiny;
  r[1] = one / seven;
  r[2] = odd;
  r[3] = (float)(one + 0x1p-40);
}
__attribute__((noinline)) static void down(void) {
#pragma STDC FENV_ROUND FE_DOWNWARD
  r[4] = 0.1;
  r[5] = one - tiny;
}
__attribute__((noinline)) static void nearest(void) {
#pragma STDC FENV_ROUND FE_TONEAREST
  r[6] = one + tiny;
}
int main(void) {
#pragma STDC FENV_ACCESS ON
  up();
  down();
  fesetround(FE_UPWARD);
  nearest();
  fesetround(FE_TONEAREST);
  SAME(r[0], 0x1.0000000000001p0);
  SAME(r[1], 0x1.2492492492493p-3);
  SAME(r[2], 0x1.0000000000001p53);
  SAME(r[3], 0x1.000002p0);
  SAME(r[4], 0x1.9999999999999p-4);
  SAME(r[5], 0x1.fffffffffffffp-1);
  SAME(r[6], 1);
  return bad;
}
