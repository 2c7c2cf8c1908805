// A mode that only library code reads is set each time, however often the function has set it before.
// FLAGS: -O2 -std=c23 -lm
#include "inputs/check.h"

static volatile double one = 1;
static volatile __int128 huge = ((__int128)1 << 100) + 1;

#pragma STDC FENV_ROUND FE_DOWNWARD
static double gap_down(void) { return fdim(one, 0x1p-70); }
static double huge_down(void) { return huge; }
#pragma STDC FENV_ROUND FE_UPWARD
static double gap_up(void) { return fdim(one, -0x1p-70); }
static double huge_up(void) { return huge; }
#pragma STDC FENV_ROUND FE_DYNAMIC

#define ROUND                                                                                      \
  SAME(gap_up() - gap_down(), 0x1.8p-52);                                                          \
  SAME(huge_up() - huge_down(), 0x1p48);                                                           \
  MUST(gap_up() > 1 && fegetround() == FE_TONEAREST && gap_down() < 1)

int main(void) {
  ROUND;
  ROUND;
  ROUND;
  return bad;
}
