// Under FENV_ROUND, sqrt/fma/rint/strtod/snprintf use the constant mode; (sqrt)(x), user functions and fegetround see only the dynamic one.
// NOT-WINDOWS: MinGW's strtod ignores the mode
// FLAGS: -O0 -std=c23 -lm
// FLAGS: -O2 -std=c23 -lm
#include "inputs/check.h"
#include <stdlib.h>
static volatile double one = 1, three = 3, tiny = 0x1p-70;
static double user_add(double a, double b) { return a + b; }
int main(void) {
  volatile double r[7];
  char text[16];
  {
#pragma STDC FENV_ROUND FE_UPWARD
    r[0] = sqrt(three);
    r[1] = fma(one, one, tiny);
    r[2] = rint(tiny);
    r[3] = strtod("0.3", 0);
    snprintf(text, sizeof text, "%.1f", tiny);
    r[4] = (sqrt)(three);
    r[5] = user_add(one, tiny);
    r[6] = fegetround() == FE_TONEAREST;
  }
  SAME(r[0], 0x1.bb67ae8584cabp+0);
  SAME(r[1], 0x1.0000000000001p0);
  SAME(r[2], 1);
  SAME(r[3], 0x1.3333333333334p-2);
  SAME(strcmp(text, "0.1") == 0, 1);
  SAME(r[4], 0x1.bb67ae8584caap+0);
  SAME(r[5], 1);
  SAME(r[6], 1);
  return bad;
}
