// Usage: sweep COUNT|all
// Holds each vector routine to its scalar function: for so many inputs in each mode, or for every float to nearest.
#include "functions.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 4096 };

static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static long wrong;

#define SWEEP(name, T, operands, low, high)                                                        \
  [[gnu::noinline]] static void loop_##name(T *restrict out, const T *x, const T *y) {             \
    for (int i = 0; i < BATCH; i++) out[i] = name(TAKE_##operands(x[i], y[i]));                    \
  }                                                                                                \
  static void compare_##name(const T *x, const T *y, int mode) {                                   \
    static T (*volatile const scalar)(TAKE_##operands(T, T)) = name;                               \
    T out[BATCH];                                                                                  \
    fesetround(MODES[mode]);                                                                       \
    loop_##name(out, x, y);                                                                        \
    for (int i = 0; i < BATCH; i++) {                                                              \
      T right = scalar(TAKE_##operands(x[i], y[i]));                                               \
      if (!SAME(right, out[i]) && wrong++ < 20)                                                    \
        printf(#name "(%a, %a) in mode %d is %a, not %a\n", x[i], y[i], mode, out[i], right);      \
    }                                                                                              \
    fesetround(FE_TONEAREST);                                                                      \
  }                                                                                                \
  static void sweep_##name(long count) {                                                           \
    T x[BATCH], y[BATCH] = {0};                                                                    \
    for (long batch = 0; batch < count / BATCH; batch++) {                                         \
      for (int i = 0; i < BATCH; i++) {                                                            \
        x[i] = next_input(batch + i / 512, low, high, sizeof(T) == 4);                             \
        y[i] = operands > 1 ? next_input(batch + i / 64, -9, 9, sizeof(T) == 4) : 0;               \
      }                                                                                            \
      for (int mode = 0; mode < 4; mode++) compare_##name(x, y, mode);                             \
    }                                                                                              \
    for (uint64_t first = 0; !count && sizeof(T) * operands == 4 && first >> 32 == 0; first += BATCH) { \
      for (uint32_t i = 0; i < BATCH; i++) memcpy(&x[i], &(uint32_t){first + i}, 4);               \
      compare_##name(x, y, 0);                                                                     \
    }                                                                                              \
  }
#define DEFINE(name, ...) SWEEP(name, double, __VA_ARGS__) SWEEP(name##f, float, __VA_ARGS__)
WITH_ROUTINES(DEFINE)

int main(int, char **argv) {
  long count = strcmp(argv[1], "all") ? atol(argv[1]) : 0;
#define RUN(name, ...) sweep_##name(count), sweep_##name##f(count);
  WITH_ROUTINES(RUN)
  printf("%ld wrong\n", wrong);
  return wrong != 0;
}
