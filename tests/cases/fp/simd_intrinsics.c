// SIMD intrinsics follow the mode at their call, and the lanes that a mask turns off raise nothing.
// FLAGS: -O0 -lm
// FLAGS: -O2 -lm
// FLAGS: -O2 -ffp-model=strict -lm
#include "inputs/check.h"
#include <immintrin.h>

// Clang meets this wrapper here, before any pragma.
__m128d ordinary(__m128d x) { return _mm_add_pd(x, x); }

#pragma STDC FENV_ACCESS ON

static void follows_mxcsr(void) {
  __m128d one = _mm_set1_pd(1), tiny = _mm_set1_pd(0x1p-70);
  __m128 fraction = _mm_set1_ps(0.25f);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_UP);
  __m128d up = _mm_add_pd(one, tiny);
  __m128i whole_up = _mm_cvtps_epi32(fraction);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_DOWN);
  __m128d down = _mm_add_pd(one, tiny);
  __m128i whole_down = _mm_cvtps_epi32(fraction);
  {
#pragma STDC FENV_ROUND FE_UPWARD
    SAME(_mm_add_pd(one, tiny)[0], 0x1.0000000000001p0);
  }
  MUST(_MM_GET_ROUNDING_MODE() == _MM_ROUND_DOWN);
  _MM_SET_ROUNDING_MODE(_MM_ROUND_NEAREST);
  double stored[2];
  _mm_storeu_pd(stored, up);
  SAME(stored[1], 0x1.0000000000001p0);
  SAME(down[1], 1);
  MUST(_mm_cvtsi128_si32(whole_up) == 1 && _mm_cvtsi128_si32(whole_down) == 0);
}

// None of the inner intrinsics stands alone anywhere in this file.
static void nests(void) {
  __m128d one = _mm_set1_pd(1), three = _mm_set1_pd(3);
  fesetround(FE_UPWARD);
  double up = _mm_cvtsd_f64(_mm_div_pd(one, three));
  fesetround(FE_DOWNWARD);
  double down = _mm_cvtsd_f64(_mm_div_pd(one, three));
  fesetround(FE_TONEAREST);
  SAME(up - down, 0x1p-54);
  {
#pragma STDC FENV_ROUND FE_UPWARD
    SAME((_mm_sqrt_pd(three) * one)[1], 0x1.bb67ae8584cabp0);
  }
}

// This one is a macro around a builtin, and returns integers.
__attribute__((target("f16c"), noinline)) static void halves(float third) {
  __m128 thirds = _mm_set1_ps(third);
  fesetround(FE_UPWARD);
  __m128i up = _mm_cvtps_ph(thirds, _MM_FROUND_CUR_DIRECTION);
  fesetround(FE_DOWNWARD);
  __m128i down = _mm_cvtps_ph(thirds, _MM_FROUND_CUR_DIRECTION);
  fesetround(FE_TONEAREST);
  MUST(_mm_extract_epi16(up, 0) == 0x3556 && _mm_extract_epi16(down, 0) == 0x3555);
}

__attribute__((target("avx512f"), noinline)) static void masks(__mmask8 mask, double zero) {
  __m512d one = _mm512_set1_pd(1), divisor = _mm512_set_pd(0, 0, 0, 0, -1, 1, zero, 1);
  volatile __m512d wide;
  volatile __m128d narrow;
  feclearexcept(FE_ALL_EXCEPT);
  wide = _mm512_mask_div_pd(one, mask, one, divisor);
  wide = _mm512_maskz_sqrt_pd(mask, divisor);
  narrow = _mm_mask_div_sd(_mm_set1_pd(1), mask >> 1, _mm_set1_pd(1), _mm_set1_pd(zero));
  MUST(!fetestexcept(FE_ALL_EXCEPT) && narrow[0] == 1);
  wide = _mm512_mask_div_pd(one, ~mask, one, divisor);
  MUST(fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO && wide[3] == -1);
}

int main(void) {
  volatile double zero = 0;
  volatile int mask = 5;
  follows_mxcsr();
  nests();
  if (__builtin_cpu_supports("f16c"))
    halves(zero + 0.33333f);
  else
    puts("skipped the halves: this CPU has no F16C");
  if (__builtin_cpu_supports("avx512f"))
    masks(mask, zero);
  else
    puts("skipped the masks: this CPU has no AVX-512");
  return bad;
}
