// Under -frounding-math an element-wise loop rounds upward AND is vectorized; exact (double)2 is folded (the assembly is checked too).
// FLAGS: -O2 -frounding-math -lm
// ASM-MUST: (addpd|fadd.*\.2d)
// ASM-MUST-NOT: cvtsi2sd
#include "inputs/check.h"
double a[256], b[256], c[256];
__attribute__((noinline)) void add(void) {
  for (int i = 0; i < 256; i++)
    c[i] = a[i] + b[i];
}
__attribute__((noinline)) double halve(double x) { return x / 2; }
int main(void) {
  for (int i = 0; i < 256; i++)
    a[i] = 1.0, b[i] = 0x1p-70;
  fesetround(FE_UPWARD);
  add();
  fesetround(FE_TONEAREST);
  SAME(c[0], 0x1.0000000000001p0);
  SAME(c[255], 0x1.0000000000001p0);
  SAME(halve(a[0]), 0.5);
  return bad;
}
