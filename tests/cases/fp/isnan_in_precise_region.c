// NaN and infinity tests inside a region that turns fast-math off work, inlined or not, in a -ffast-math file.
// FLAGS: -O0 -ffast-math -lm
// FLAGS: -O2 -ffast-math -lm
#include "inputs/check.h"
#ifdef __clang__
#pragma float_control(precise, on, push)
#else
#pragma GCC push_options
#pragma GCC optimize("no-fast-math")
#endif
static inline int unordered(double x) { return x != x; }
__attribute__((noinline)) int is_nan(double x) { return __builtin_isnan(x); }
__attribute__((noinline)) int is_inf(double x) { return __builtin_isinf(x); }
#ifdef __clang__
#pragma float_control(pop)
#else
#pragma GCC pop_options
#endif
static volatile union {
  unsigned long long u;
  double d;
} qn = {0x7ff8000000000000}, pinf = {0x7ff0000000000000};
int main(void) {
  MUST(unordered(qn.d));
  MUST(is_nan(qn.d));
  MUST(is_inf(pinf.d));
  return bad;
}
