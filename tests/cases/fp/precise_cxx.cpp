// In a -ffast-math file, a precise region covers the <cmath> overloads and intrinsics that it calls,
// and its lambdas and constexpr functions.
// FLAGS: -O0 -ffast-math -w
// FLAGS: -O2 -ffast-math -w
// FLAGS: -O2 -ffast-math -w -DBY_OPTIMIZE
// FLAGS: -O2 -ffinite-math-only -w -flto -fuse-ld=lld
#include "inputs/check.h"
#include <cmath>
#include <emmintrin.h>

// Clang meets these wrappers here, before any precise code does.
bool ordinary(double x, __m128d v) { return std::isnan(x) || _mm_cmpunord_pd(v, v)[0]; }

#ifdef BY_OPTIMIZE
#pragma GCC push_options
#pragma GCC optimize("no-fast-math")
#else
#pragma float_control(precise, on, push)
#endif
static inline bool is_nan(double x) { return std::isnan(x); }
static inline bool is_finite(double x) { return std::isfinite(x); }
static inline bool unordered(double x) { return std::isunordered(x, 1); }
static inline int kind(double x) { return std::fpclassify(x); }
static inline int nan_lanes(double x) {
  return _mm_movemask_pd(_mm_cmpunord_pd(_mm_set1_pd(x), _mm_set_pd(x, x)));
}
static inline double rounded(double x) {
  __m128d magic = _mm_set1_pd(0x1.8p52);
  return _mm_sub_pd(_mm_add_pd(_mm_set1_pd(x), magic), magic)[0];
}
constexpr bool differs(double x) { return x != x; }
auto lambda = [](double x) { return x != x; };
auto generic = [](auto x) { return x != x; };
#ifdef BY_OPTIMIZE
#pragma GCC pop_options
#else
#pragma float_control(pop)
#endif

static volatile union {
  unsigned long long bits;
  double value;
} not_a_number = {0x7ff8000000000000}, infinite = {0x7ff0000000000000};

int main() {
  volatile double fraction = 2.25;
  MUST(is_nan(not_a_number.value) && !is_nan(infinite.value));
  MUST(!is_finite(infinite.value) && is_finite(fraction));
  MUST(unordered(not_a_number.value));
  MUST(kind(not_a_number.value) == FP_NAN && kind(infinite.value) == FP_INFINITE);
  MUST(nan_lanes(not_a_number.value) == 3);
  SAME(rounded(fraction), 2);
  MUST(differs(not_a_number.value));
  MUST(lambda(not_a_number.value) && generic(+not_a_number.value));
  return bad;
}
