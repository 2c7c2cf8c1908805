// A tiny FENV_ACCESS helper is right AND is inlined into an ordinary caller (the assembly is checked too).
// FLAGS: -O2 -lm
// ASM-MUST-NOT: (call|jmp|bl?)q?\s+narrow_overflows
#include "inputs/check.h"
static inline int narrow_overflows(double x, volatile float *out) {
#pragma STDC FENV_ACCESS ON
  feclearexcept(FE_OVERFLOW);
  *out = (float)x;
  return fetestexcept(FE_OVERFLOW) != 0;
}
int main(void) {
  volatile double big = 0x1p200;
  volatile float f;
  MUST(narrow_overflows(big, &f));
  return bad;
}
