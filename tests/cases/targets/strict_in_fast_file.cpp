// Each `no-` option holds against a file built with -ffast-math, whatever is inlined into what.
// FLAGS: -O2 -ffast-math -w
// FLAGS: -O3 -ffast-math -w -fclone=all
// LEVELS: all
#include <cmath>
#include <emmintrin.h>
#define WITH(...) __attribute__((optimize(__VA_ARGS__))) static
WITH("no-finite-math-only") bool is_nan(double x) { return x != x && std::isnan(x); }
WITH("no-associative-math") double sum(double a, double b) { return a + b; }
WITH("-fno-fast-math") double by_intrinsics(double a, double b) {
  return _mm_cvtsd_f64(_mm_sub_pd(_mm_add_pd(_mm_set1_pd(a), _mm_set1_pd(b)), _mm_set1_pd(a)));
}
WITH("no-fast-math") __attribute__((always_inline)) inline double forced(double a, double b) { return a + b; }
WITH("signed-zeros") bool keeps_sign(double x) { return std::signbit(x + 0.0); }
WITH("no-reciprocal-math") double tenth(double x) { return x / 10; }
WITH("fp-contract=off") double residue(double x, double y) { return x * x - y; }
WITH("no-strict-aliasing") __attribute__((noinline)) int punned(int *i, float *f) {
  *i = 1;
  *f = 0;
  return *i;
}
volatile double big = 0x1p60, one = 1, three = 3, near = 1 + 0x1p-30, square = 1 + 0x1p-29;
volatile unsigned long long bits[] = {0x7ff8ull << 48, 1ull << 63};
int main() {
  double b = big, nan = __builtin_bit_cast(double, +bits[0]), zero = __builtin_bit_cast(double, +bits[1]);
  int cell, *volatile address = &cell;
  return !is_nan(nan) | (sum(b, one) - b != 0) << 1 | (by_intrinsics(b, one) != 0) << 2 |
         keeps_sign(zero) << 3 | (tenth(three) != 0.3) << 4 | (residue(near, square) != 0) << 5 |
         punned(address, (float *)address) << 6 | (forced(b, one) - b != 0) << 7;
}
