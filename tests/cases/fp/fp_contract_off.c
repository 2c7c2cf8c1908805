// FP_CONTRACT OFF forbids fusing, so a*b - a*b is +0 on an FMA machine, even with -ffp-contract=fast (x86-64 with FMA).
// FLAGS: -O2 -mfma -ffp-contract=fast -lm
#include "inputs/check.h"
#pragma STDC FP_CONTRACT OFF
__attribute__((noinline)) double cross(double a, double b, double c, double d) {
  return a * b - c * d;
}
int main(void) {
  if (!__builtin_cpu_supports("fma"))
    return 77;
  volatile double x = 0x1.00000004p0;
  SAME(cross(x, x, x, x), 0.0);
  return bad;
}
