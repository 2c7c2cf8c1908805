// Initializers, constructors and destructors under the pragma run on every CPU.
// FLAGS: -O0 -Werror
// FLAGS: -O2 -Werror
// CPUS: Nehalem Haswell
#include <immintrin.h>
#include <vector>
volatile double seed = 1.5;
#pragma GCC push_options
#pragma GCC target("avx2")
struct Table {
  double cells[64];
  __attribute__((noinline)) Table() { for (int i = 0; i < 64; i++) cells[i] = seed * i; }
  __attribute__((noinline)) ~Table() { seed = seed + cells[3]; }
};
Table table;
std::vector<Table> tables(2);
__attribute__((noinline)) double scaled(double x) { return x * seed; }
double factor = scaled(2);
double by_lambda = [] { return seed * 4; }();
bool has_avx2 = [] { return __builtin_cpu_supports("avx2"); }();
__m256d splat = _mm256_set1_pd(seed);
double early;
__attribute__((constructor)) static void before() { early = seed * 6; }
#pragma GCC pop_options
int main() {
  if (has_avx2 != bool(__builtin_cpu_supports("avx2"))) return 2;
  return table.cells[2] != 3 || tables[1].cells[4] != 6 || factor != 3 || by_lambda != 6 ||
         splat[3] != 1.5 || early != 9;
}
