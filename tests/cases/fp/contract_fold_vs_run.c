// a*b+c gives the same bits whether folded at compile time or run on a target without FMA (user expectation; C lets either be contracted).
// FLAGS: -O2 -lm
#include "inputs/check.h"
static inline double axpy(double a, double x, double y) { return a * x + y; }
int main(void) {
  volatile double a = 0x1.00000004p0, y = -0x1.00000008p0;
  SAME(axpy(0x1.00000004p0, 0x1.00000004p0, -0x1.00000008p0), axpy(a, a, y));
  return bad;
}
