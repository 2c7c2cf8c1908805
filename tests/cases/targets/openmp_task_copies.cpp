// The code that copies and destroys a task's private variables has its function's target.
// FLAGS: -O0 -fopenmp
// FLAGS: -O2 -fopenmp
// CPUS: Nehalem Haswell
#include <immintrin.h>
#pragma GCC push_options
#pragma GCC target("avx2")
int destroyed;
struct Row {
  float last = 0;
  Row() = default;
  Row(const Row &, __m256 lanes = _mm256_set1_ps(2)) : last(lanes[7]) {}
  __attribute__((always_inline)) ~Row() {
    __atomic_fetch_or(&destroyed, _mm256_movemask_ps(_mm256_set1_ps(-last)), __ATOMIC_RELAXED);
  }
};
float total() {
  Row row;
  float seen[2];
#pragma omp taskloop firstprivate(row) shared(seen) num_tasks(2)
  for (int i = 0; i < 2; i++) seen[i] = row.last;
  return seen[0] + seen[1];
}
#pragma GCC pop_options
int main() { return __builtin_cpu_supports("avx2") && (total() != 4 || destroyed != 255); }
