// Holds each function to the oracle's rows: in the dynamic mode, in constant modes, and folded.
#define _GNU_SOURCE
#include "functions.h"

#include <fenv.h>
#include <math.h>
#include <stdio.h>

static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
static int wrong;

#define EXPECT(name, how, found, right)                                                            \
  if (!SAME(found, right) && wrong++ < 20) printf(#name " " how ": %a, not %a\n", found, right);

#define IN_MODE(label, pragma, name, T, operands)                                                  \
  [[gnu::noinline]] static T label##_##name(T x, T y, T *folded) {                                 \
    _Pragma(pragma) *folded = name(TAKE_##operands(0x1.6p-1f, 0x1.8p1f));                          \
    return name(TAKE_##operands(x, y));                                                            \
  }

#define CHECK(name, T, operands)                                                                   \
  [[gnu::noinline]] static void loop_##name(T *restrict out, T (*rows)[6]) {                       \
    for (int i = 0; i < ROWS; i++) out[i] = name(TAKE_##operands(rows[i][0], rows[i][1]));         \
  }                                                                                                \
  IN_MODE(near, "STDC FENV_ROUND FE_TONEAREST", name, T, operands)                                 \
  IN_MODE(up, "STDC FENV_ROUND FE_UPWARD", name, T, operands)                                      \
  IN_MODE(down, "STDC FENV_ROUND FE_DOWNWARD", name, T, operands)                                  \
  IN_MODE(zero, "STDC FENV_ROUND FE_TOWARDZERO", name, T, operands)                                \
  static void check_##name(void) {                                                                 \
    static T (*const CONSTANT[])(T, T, T *) = {near_##name, up_##name, down_##name, zero_##name};  \
    T rows[ROWS][6], out[ROWS], folded, found;                                                     \
    wrong += fread(rows, sizeof rows, 1, stdin) != 1;                                              \
    for (int mode = 0; mode < 4; mode++) {                                                         \
      fesetround(MODES[mode]);                                                                     \
      loop_##name(out, rows);                                                                      \
      for (int i = 0; i < ROWS; i++) {                                                             \
        EXPECT(name, "in a loop", out[i], rows[i][2 + mode])                                       \
        found = CONSTANT[3 - mode](rows[i][0], rows[i][1], &folded);                               \
        EXPECT(name, "in a constant mode", found, rows[i][5 - mode])                               \
      }                                                                                            \
      found = CONSTANT[mode](0x1.6p-1f, 0x1.8p1f, &folded);                                        \
      EXPECT(name, "folded", folded, found)                                                        \
    }                                                                                              \
  }
#define DEFINE(name, operands, ...) CHECK(name, double, operands) CHECK(name##f, float, operands)
FUNCTIONS(DEFINE)

int main(void) {
#define RUN(name, ...) check_##name(), check_##name##f();
  FUNCTIONS(RUN)
  return wrong != 0;
}
