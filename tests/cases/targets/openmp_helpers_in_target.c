// What clang makes of a declared reduction, a task loop and `copyprivate` has its function's target.
// FLAGS: -O0 -fopenmp
// FLAGS: -O2 -fopenmp
// CPUS: Nehalem Haswell
#include <immintrin.h>
__attribute__((target("avx2"))) int total(void) {
  typedef struct { int lanes[8]; } row;
#pragma omp declare reduction(add : row : _mm256_storeu_si256((void *)&omp_out, _mm256_add_epi32(  \
        _mm256_loadu_si256((void *)&omp_out), _mm256_loadu_si256((void *)&omp_in))))               \
    initializer(omp_priv = {{0}})
  row sum = {{0}};
  int signs[4];
#pragma omp parallel num_threads(2) reduction(add : sum)
  {
    int step;
#pragma omp single copyprivate(step)
    step = _mm256_movemask_epi8(_mm256_set1_epi32(0x80)) & 3;
#pragma omp for
    for (int i = 0; i < 16; i++) sum.lanes[i % 8] += i * step;
  }
#pragma omp taskloop shared(signs)
  for (int i = 0; i < 4; i++) signs[i] = _mm256_movemask_epi8(_mm256_set1_epi8(-i));
  return sum.lanes[7] + signs[3];
}
int main(void) { return __builtin_cpu_supports("avx2") && total() != 7 + 15 - 1; }
