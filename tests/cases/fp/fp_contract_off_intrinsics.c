// FP_CONTRACT OFF covers the intrinsics under it, though their header was read without it.
// FLAGS: -O2 -ffp-contract=fast -fclone=all
// FLAGS: -O2 -ffast-math -fclone=all
// LEVELS: all
#include "inputs/check.h"
#include <emmintrin.h>

__attribute__((noinline)) __m128d unfused(__m128d a, __m128d b, __m128d c) {
#pragma STDC FP_CONTRACT OFF
  return _mm_add_pd(_mm_mul_pd(a, b), c);
}

int main(void) {
  volatile double a = 1 + 0x1p-30, b = 1 - 0x1p-30, c = -1;
  SAME(unfused(_mm_set1_pd(a), _mm_set1_pd(b), _mm_set1_pd(c))[1], 0);
  return bad;
}
