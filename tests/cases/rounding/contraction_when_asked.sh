#!/bin/sh
# Under a constant mode only a pragma contracts. A product that is not fused rounds before it is negated.
set -e
cat > a.c <<'C'
#include <fenv.h>
volatile double a = 0x1.0000000000001p0, c = 0x1.0000000000002p0;
#pragma STDC FENV_ROUND FE_UPWARD
static double unasked(void) { return c - a * a; }
static double asked(void) {
#pragma STDC FP_CONTRACT ON
  return c - a * a;
}
static double asked_of_clang(void) {
#pragma clang fp contract(on)
  return c - a * a;
}
#pragma STDC FENV_ROUND FE_DYNAMIC
static double dynamic(void) { return c - a * a; }
static double negated_factor(void) { return c + -a * a; }
int main(void) {
  const double split = -0x1p-52, fused = -0x1p-104, allowed = FUSES ? fused : split;
  if (unasked() != split || asked() != allowed || asked_of_clang() != allowed)
    return 1;
  fesetround(FE_UPWARD);
  return dynamic() != allowed || negated_factor() != (FUSES ? fused : 0);
}
C
for level in -O0 -O2; do
  tailor-cc $level -frounding-math -DFUSES=0 a.c -lm && ./a.out || exit 1
  tailor-cc $level -frounding-math -DFUSES=1 --target=aarch64-linux-gnu -static a.c -lm && qemu-aarch64 ./a.out || exit 1
done
