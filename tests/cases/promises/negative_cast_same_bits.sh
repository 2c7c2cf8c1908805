#!/bin/sh
# Undefined in C, but common: negative floats stored to unsigned 16 bits come out the same on every level.
set -e
cat > a.c <<'X'
#include <stdio.h>
__attribute__((noinline)) void to_fixed(unsigned short *restrict out, const float *in, int n) { for (int i = 0; i < n; i++) out[i] = in[i] * 256; }
float in[64];
unsigned short out[64];
volatile int n = 64;
int main(void) {
  for (int i = 0; i < 64; i++) in[i] = (i - 32) / 3.f;
  to_fixed(out, in, n);
  for (int i = 0; i < 64; i++) printf("%d\n", out[i]);
}
X
tailor-cc -O2 a.c -o a
TAILOR_CPU=x86-64 ./a > low
./a | cmp low -
