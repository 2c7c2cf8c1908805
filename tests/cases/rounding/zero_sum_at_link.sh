#!/bin/sh
# A sum that cancels is -0 when rounding downward, also if only the link sees that its operands are constants.
set -e
cat >sums.c <<'X'
#pragma STDC FENV_ROUND FE_DOWNWARD
double subtract(double a, double b) { return a - b; }
float fuse(float a, float b) { return __builtin_fmaf(a, b, -6); }
long double add(long double a, long double b) { return a + b; }
X
cat >main.c <<'X'
#include <fenv.h>
#include <math.h>
double subtract(double, double);
float fuse(float, float);
long double add(long double, long double);
__attribute__((noinline)) double dynamic(void) { double a = 3; return a - a; }
int main(void) {
  int constant = signbit(subtract(3, 3)) && signbit(fuse(2, 3)) && signbit(add(3, -3));
  fesetround(FE_DOWNWARD);
  return !(constant && signbit(dynamic()));
}
X
for lto in full thin; do
    tailor-cc -O2 -flto=$lto -fuse-ld=lld -frounding-math sums.c main.c -lm
    ./a.out
done
for arch in aarch64 riscv64; do
    tailor-cc --target=$arch-linux-gnu -static -O2 -flto -fuse-ld=lld -frounding-math sums.c main.c -lm
    qemu-$arch ./a.out
done
