// An ordinary caller's arithmetic stays out of an inlined helper's mode, and out of its flags.
// FLAGS: -O2 -lm
// FLAGS: -O2 -flto -fuse-ld=lld -lm
#include "inputs/check.h"

static inline double up_if(int wanted, double x, double y) {
#pragma STDC FENV_ACCESS ON
  fesetround(FE_UPWARD);
  double result = wanted ? x + y : 0;
  fesetround(FE_TONEAREST);
  return result;
}

static inline int is_exact(int wanted, double x) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_INEXACT);
  volatile double twice = wanted ? x * 2 : 0;
  return !fetestexcept(FE_INEXACT);
}

__attribute__((noinline)) static double third(double x) { return x / 3; }

int main(void) {
  volatile double one = 1;
  volatile int yes = 1;
  SAME(up_if(yes, one / 3, 0), 0x1.5555555555555p-2);
  SAME(up_if(yes, third(one), 0), 0x1.5555555555555p-2);
  MUST(is_exact(yes, one / 3));
  MUST(is_exact(yes, third(one)));
  return bad;
}
