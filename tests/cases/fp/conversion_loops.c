// Vectorized conversions of 64-bit integers round once, and ordinary loops next to them keep the dynamic mode.
// FLAGS: -O2 -lm
// LEVELS: all
#include "inputs/check.h"

enum { N = 64 };
unsigned long long whole[N];
float up[N], nearest[N], thirds[N];

__attribute__((noinline)) static void convert(int n) {
  for (int i = 0; i < n; i++) {
#pragma STDC FENV_ROUND FE_UPWARD
    up[i] = whole[i];
  }
  for (int i = 0; i < n; i++) {
#pragma STDC FENV_ROUND FE_TONEAREST
    nearest[i] = whole[i];
  }
  for (int i = 0; i < n; i++)
    thirds[i] = (thirds[i] + 5) / 3;
}

int main(void) {
  volatile int n = N;
  for (int i = 0; i < N; i++)
    whole[i] = i % 2 ? 0xfff7fffffffffffe : 0x7ffe004000000001;
  convert(n);
  for (int i = 0; i < N; i++) {
    SAME(up[i], i % 2 ? 0xf.ff8p60 : 0x7.ffe008p60);
    SAME(nearest[i], i % 2 ? 0xf.ff8p60 : 0x7.ffe008p60);
    SAME(thirds[i], 0x1.aaaaaap0);
  }
  return bad;
}
