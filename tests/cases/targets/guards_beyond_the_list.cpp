// Guards work with `clone`, for features that no listed target has, and through variables, helpers and lambdas.
// FLAGS: -O0
// FLAGS: -O2 -g
// CPUS: core2duo Nehalem Westmere Haswell
// LEVELS: all
#include <immintrin.h>
static bool has_bmi2() { return __builtin_cpu_supports("bmi2"); }
__attribute__((target("avx2"))) static __m256i doubled(__m256i x) { return _mm256_add_epi32(x, x); }

__attribute__((clone)) int widest(int x) {
  bool wide = __builtin_cpu_supports("avx512f");
  if (wide) return _mm512_reduce_add_epi32(_mm512_set1_epi32(x));
  if (__builtin_cpu_supports("avx2")) return 4 * _mm256_extract_epi32(doubled(_mm256_set1_epi32(x)), 7);
  return 4 * x;
}
__attribute__((target_clones("avx2", "default"))) int unlisted(int x) {
  if (__builtin_cpu_supports("pclmul"))
    x = _mm_cvtsi128_si32(_mm_clmulepi64_si128(_mm_cvtsi32_si128(x), _mm_cvtsi32_si128(2), 0));
  return has_bmi2() ? _pdep_u32(x, 0xff00) : -x;
}
template <typename T> __attribute__((target_clones("avx2", "default"))) T in_lambdas(T x) {
  auto outside = [&] { return _mm256_extract_epi32(_mm256_abs_epi32(_mm256_set1_epi32(-x)), 6); };
  auto inside = [&] { return __builtin_cpu_supports("sse4.2") ? int(_mm_crc32_u8(0, 0)) + 1 : 0; };
  return (__builtin_cpu_supports("avx2") ? outside() : 0) + inside();
}
#define HAS(feature) bool(__builtin_cpu_supports(feature))
int main() {
  int product = HAS("pclmul") ? 6 : 3;
  return (widest(3) != (HAS("avx512f") ? 48 : HAS("avx2") ? 24 : 12)) |
         (unlisted(3) != (HAS("bmi2") ? product << 8 : -product)) << 1 |
         (in_lambdas(10) != 10 * HAS("avx2") + HAS("sse4.2")) << 2;
}
