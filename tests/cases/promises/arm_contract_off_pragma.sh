#!/bin/sh
# On AArch64, a product under FP_CONTRACT OFF is rounded, though a -ffp-contract=fast caller subtracts it.
set -e
cat > a.c <<'X'
static inline double rounded_square(double x) {
#pragma STDC FP_CONTRACT OFF
  return x * x;
}
volatile double x = 1 + 0x1p-30, near = 1 + 0x1p-29;
int main(void) { double residue = near - rounded_square(x); volatile double seen = residue; return seen != 0; }
X
tailor-cc --target=aarch64-linux-gnu -O2 -ffp-contract=fast -static a.c -o a
qemu-aarch64 ./a
