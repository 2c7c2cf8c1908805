// OpenMP regions have the target and the options of their function, and its guards.
// FLAGS: -O0 -fopenmp
// FLAGS: -O2 -g -fopenmp
// CPUS: Nehalem Haswell
#include <immintrin.h>
int cells[64];
__attribute__((target("avx2"), optimize("wrapv"))) int negate(int top) {
  int wraps = 0;
#pragma omp parallel for num_threads(2) reduction(+ : wraps)
  for (int i = 0; i < 64; i += 8) {
    _mm256_storeu_si256((void *)&cells[i], _mm256_sign_epi32(_mm256_set1_epi32(i), _mm256_set1_epi32(-1)));
    wraps += top + 1 < top;
  }
#pragma omp task
  cells[0] = _mm256_movemask_epi8(_mm256_set1_epi8(top));
#pragma omp taskwait
  return wraps;
}
__attribute__((target_clones("avx2", "default"))) void fill(void) {
  if (__builtin_cpu_supports("avx2")) {
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < 64; i++) cells[i] = _mm256_movemask_epi8(_mm256_set1_epi16(0x80 + i));
  }
}
volatile int top = __INT_MAX__;
int main(void) {
  fill();
  if (!__builtin_cpu_supports("avx2")) return cells[9] != 0;
  return cells[9] != 0x55555555 || negate(top) != 8 || cells[63] != -56 || cells[0] != -1;
}
