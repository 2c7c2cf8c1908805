// A SIMD intrinsic with constant operands follows the pragma, though clang could evaluate it to nearest.
// FLAGS: -O0 -std=c++20
// FLAGS: -O2 -std=c++20
#include <emmintrin.h>
#pragma STDC FENV_ROUND FE_UPWARD
constexpr __m128d one = _mm_set1_pd(1), tiny = _mm_set1_pd(0x1p-70);
const __m128d global = _mm_add_pd(one, tiny);
namespace inner {
constexpr __m128d sum(__m128d a, __m128d b) { return _mm_add_pd(a, b); }
const __m128d through = sum(one, tiny);
} // namespace inner
int main() {
  static const __m128d once = _mm_add_pd(one, tiny);
  const __m128d local = _mm_add_pd(one, tiny);
  return !(global[0] > 1 && inner::through[0] > 1 && once[0] > 1 && local[0] > 1);
}
