// On a target that fuses, a multiply-add has the same bits whichever of its operands are constants.
// FLAGS: -O2 -mfma
// FLAGS: -O2 -mfma -ffp-contract=fast
// FLAGS: -O2 -mfma -frounding-math
#include "inputs/check.h"

static inline double axpy(double a, double x, double y) { return a * x + y; }
static inline double residual(double a, double x, double y) { return y - a * x; }

__attribute__((noinline)) static int compare(void) {
  const double constant = 0x1.00000004p0;
  volatile double a = constant, y = 0x1.00000008p0;
  SAME(axpy(a, a, -y), 0x1p-60);
  SAME(axpy(constant, constant, -y), 0x1p-60);
  SAME(axpy(constant, constant, -0x1.00000008p0), 0x1p-60);
  SAME(residual(a, a, y), -0x1p-60);
  SAME(residual(constant, constant, y), -0x1p-60);
  return bad;
}

__attribute__((target("arch=x86-64"))) int main(void) {
  return __builtin_cpu_supports("fma") ? compare() : 77;
}
