// Under -ftrapping-math, minimum and maximum order zeros, propagate NaNs and raise nothing for quiet ones.
// FLAGS: -O2 -ftrapping-math -lm
#include "inputs/check.h"

int main(void) {
  volatile double zero = 0, one = 1, nan = NAN;
  feclearexcept(FE_ALL_EXCEPT);
  SAME(__builtin_elementwise_minimum(zero, -zero), -0.0);
  SAME(__builtin_elementwise_minimum(-zero, zero), -0.0);
  SAME(__builtin_elementwise_maximum(-zero, zero), 0.0);
  SAME(__builtin_elementwise_minimum(one, zero), 0);
  SAME(__builtin_elementwise_maximum(-one, -one * 2), -1);
  MUST(isnan(__builtin_elementwise_maximum(one, nan)));
  MUST(isnan(__builtin_elementwise_minimum(nan, one)));
  MUST(!fetestexcept(FE_ALL_EXCEPT));
  return bad;
}
