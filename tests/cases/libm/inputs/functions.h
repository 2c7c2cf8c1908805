// Each function: its name, its number of operands, and a range in which its results are ordinary.
#pragma once

#include <stdint.h>
#include <string.h>

#define WITH_ROUTINES(X)                                                                           \
  X(exp, 1, -110, 95) X(exp2, 1, -160, 135) X(log, 1, 0, 4) X(log2, 1, 0, 4) X(sin, 1, -50, 50)    \
  X(cos, 1, -50, 50) X(tanh, 1, -4, 4) X(pow, 2, -1, 12)
#define FUNCTIONS(X)                                                                               \
  WITH_ROUTINES(X) X(exp10, 1, -50, 45) X(expm1, 1, -3, 3) X(log10, 1, 0, 100) X(log1p, 1, -1, 3)  \
  X(tan, 1, -9, 9) X(asin, 1, -1, 1) X(acos, 1, -1, 1) X(atan, 1, -9, 9) X(atan2, 2, -9, 9)        \
  X(sinh, 1, -9, 9) X(cosh, 1, -9, 9) X(asinh, 1, -9, 9) X(acosh, 1, 1, 9) X(atanh, 1, -1, 1)      \
  X(cbrt, 1, -99, 99) X(hypot, 2, -9, 9) X(erf, 1, -5, 5) X(erfc, 1, -5, 28)

#define TAKE_1(x, y) x
#define TAKE_2(x, y) x, y

static uint64_t seed = 1;

static uint64_t next_random(void) {
  seed = seed * 6364136223846793005u + 1442695040888963407u;
  return (seed ^ seed >> 32) * 0x9e3779b97f4a7c15u;
}

// Ordinary numbers, any bits at all, and those whose results are hard to round: numbers of few bits,
// and the neighbours of 0, 1 and the multiples of pi / 2.
static inline double next_input(unsigned kind, double low, double high, int is_float) {
  static const double SPECIAL[] = {0, 1, 2, 0.5, 3, 10, 1e-310, 1e-40, 1e38, 1e308, 709, 745, 1024,
                                   __builtin_inf(), __builtin_nan("")};
  uint64_t bits = next_random(), more = next_random() >> 8;
  double unit = (bits >> 11) * 0x1p-53, sign = more >> 40 & 1 ? -1 : 1, wide;
  double scale = 1.0 / (1ull << more % 60);
  float narrow;
  switch (kind % 8) {
  case 0:
    return is_float ? (memcpy(&narrow, &more, 4), narrow) : (memcpy(&wide, &bits, 8), wide);
  case 1:
    return sign * (bits >> 56) * scale;
  case 2:
    return 1 + sign * (more >> 41 & 1 ? unit : bits >> 58) * scale;
  case 3:
    return sign * (bits >> (34 + more % 30)) * 1.5707963267948966;
  case 4:
    return more >> 41 & 1 ? sign * SPECIAL[more % 15] : sign * unit * scale;
  case 5:
    return (low + (high - low) * unit) * 8;
  default:
    return low + (high - low) * unit;
  }
}

#define SAME(a, b) ((a) != (a) ? (b) != (b) : !memcmp(&(a), &(b), sizeof(a)))
