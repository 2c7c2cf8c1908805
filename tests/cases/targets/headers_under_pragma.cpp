// Standard headers may be included under the pragma, and baseline code may use them afterwards.
// FLAGS: -O0 -std=c++20
// FLAGS: -O2 -std=c++20 -fno-clone
// CPUS: Nehalem Haswell
#pragma GCC push_options
#pragma GCC target("avx2,fma")
#include <algorithm>
#include <cpuid.h>
#include <functional>
#include <immintrin.h>
#include <numeric>
#include <vector>
double wide(std::vector<double> v) {
  std::sort(v.begin(), v.end(), [](double a, double b) { return a > b; });
  return std::accumulate(v.begin(), v.end(), _mm256_set1_pd(v[0])[3]);
}
#pragma GCC pop_options
int main() {
  unsigned a, b, c, d;
  std::vector<double> v(100);
  std::iota(v.begin(), v.end(), 1.0);
  std::function<double(double)> half = [](double x) { return std::max(x, 0.0) / 2; };
  if (!__get_cpuid(1, &a, &b, &c, &d) || _mm_cvtsd_f64(_mm_set1_pd(half(4))) != 2) return 1;
  if (std::accumulate(v.begin(), v.end(), 0.0) != 5050) return 2;
  return __builtin_cpu_supports("avx2") && wide(std::move(v)) != 5150;
}
