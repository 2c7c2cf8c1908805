// A root that is derived from the opposite direction's is right for zeros, exact squares and the extremes.
// FLAGS: -O2 -frounding-math -fno-math-errno -lm
// LEVELS: all
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <string.h>
#include <tailor/rounding.h>

#define CHECK(T, TRUE_MIN, MIN, MAX, EPSILON)                                                          \
  __attribute__((noinline)) void roots_##T(T *restrict low, T *restrict high, const T *x, int n) {     \
    for (int i = 0; i < n; i++)                                                                        \
      low[i] = tailor_sqrt_down(x[i]), high[i] = tailor_sqrt_up(x[i]);                                 \
  }                                                                                                    \
  static int wrong_##T(void) {                                                                         \
    T x[64] = {0, -0.0, 1, 4, 1 + EPSILON, 4 - 2 * EPSILON, TRUE_MIN, 2 * TRUE_MIN, 3 * TRUE_MIN,      \
               MIN, MAX, INFINITY}, found[2][64];                                                      \
    for (int i = 12; i < 64; i++)                                                                      \
      x[i] = i % 2 ? i : i * TRUE_MIN;                                                                 \
    volatile int n = 63, wrong = 0;                                                                    \
    roots_##T(found[0], found[1], x, n);                                                               \
    for (int up = 0; up < 2; up++)                                                                     \
      for (int i = 0; i < n; i++) {                                                                    \
        fesetround(up ? FE_UPWARD : FE_DOWNWARD);                                                      \
        T right = __builtin_elementwise_sqrt(x[i]);                                                    \
        fesetround(FE_TONEAREST);                                                                      \
        wrong |= memcmp(&right, &found[up][i], sizeof right);                                          \
      }                                                                                                \
    return wrong;                                                                                      \
  }

CHECK(float, FLT_TRUE_MIN, FLT_MIN, FLT_MAX, FLT_EPSILON)
CHECK(double, DBL_TRUE_MIN, DBL_MIN, DBL_MAX, DBL_EPSILON)

int main(void) { return wrong_float() || wrong_double(); }
