// With FENV_ACCESS ON, an operation whose value is unused still raises its flags, and a repeated one raises them again.
// FLAGS: -O0 -frounding-math -ftrapping-math -lm
// FLAGS: -O2 -frounding-math -ftrapping-math -lm
#include "inputs/check.h"
#pragma STDC FENV_ACCESS ON
static volatile double small = 0x1p-900, huge = 0x1p900, sink;
int main(void) {
  double s = small, h = huge;
  feclearexcept(FE_ALL_EXCEPT);
  (void)(s * s);
  MUST(fetestexcept(FE_UNDERFLOW));
  feclearexcept(FE_ALL_EXCEPT);
  sink = h * h;
  MUST(fetestexcept(FE_OVERFLOW));
  feclearexcept(FE_ALL_EXCEPT);
  sink = h * h;
  MUST(fetestexcept(FE_OVERFLOW));
  return bad;
}
