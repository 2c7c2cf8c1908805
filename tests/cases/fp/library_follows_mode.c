// Library calls are neither folded nor merged across a change of mode made inside a callee, and sqrt sets errno.
// FLAGS: -O2 -frounding-math -lm
// FLAGS: -O2 -frounding-math -fno-math-errno -lm
// FLAGS: -O2 -frounding-math -flto -fuse-ld=lld -lm
// FLAGS: -O2 -frounding-math -flto=thin -fuse-ld=lld -lm
#include "inputs/check.h"
#include <errno.h>

static void set(int mode) { fesetround(mode); }
static double third(double x) { return x / 3; }
__attribute__((noinline)) static double scaled(double x) { return ldexp(x, -1074); }

int main(void) {
  volatile double source = 1.25, negative = -1;
  double x = source;
  set(FE_UPWARD);
  double up[] = {third(x), scaled(x), fdim(x, 0x1p-70), sqrt(3.0), fdim(1, 0x1p-70)};
  set(FE_DOWNWARD);
  double down[] = {third(x), scaled(x), fdim(x, 0x1p-70), sqrt(3.0), fdim(1, 0x1p-70)};
  set(FE_TONEAREST);
  for (int i = 0; i < 5; i++)
    SAME(up[i], nextafter(down[i], 2));
#ifndef __NO_MATH_ERRNO__
  MUST(isnan(sqrt(negative)) && errno == EDOM);
#endif
  return bad;
}
