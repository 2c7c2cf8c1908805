// Wide vectors survive thunks, exceptions, variadic and tail calls, OpenMP regions and baseline callers.
// FLAGS: -O0 -fopenmp
// FLAGS: -O2 -g -fopenmp
// CPUS: Haswell
#include <stdarg.h>
#define AVX __attribute__((target("avx2"), noinline))
typedef float Eight __attribute__((vector_size(32)));
struct Lanes {
  Eight v;
  AVX Lanes(Eight);
  AVX Lanes operator+(Lanes other) const { return v + other.v; }
};
Lanes::Lanes(Eight x) : v(x) {}
struct First { virtual ~First() {} };
struct Second { AVX virtual Lanes twice(Lanes) = 0; };
struct Both : First, Second { AVX Lanes twice(Lanes x) override { return x + x; } };

AVX static float variadic(Eight named, ...) {
  va_list rest;
  va_start(rest, named);
  return named[7] + va_arg(rest, Eight)[7];
}
AVX static Lanes unless(bool throws, Lanes x) { return throws ? throw 100 : x; }
AVX static Eight doubled(Eight x) { return x + x; }
AVX static Eight forwarded(Eight x) { [[clang::musttail]] return doubled(x); }

AVX static float total(Second &second, float last) {
  Lanes x(Eight{0, 0, 0, 0, 0, 0, 0, last});
  float sum = 0;
#pragma omp parallel num_threads(1)
  sum = Lanes(x.v).operator+(x).v[7];
  try {
    sum += unless(false, x).v[7];
    unless(true, x);
  } catch (int thrown) {
    sum += thrown;
  }
  return sum + second.twice(x).v[7] + variadic(x.v, x.v) + forwarded(x.v)[7];
}
int main() {
  if (!__builtin_cpu_supports("avx2")) return 77;
  Both both;
  return (total(both, 2) != 118) | (doubled(Eight{0, 0, 0, 0, 0, 0, 0, 3})[7] != 6) << 1 |
         (Lanes(Eight{0, 0, 0, 0, 0, 0, 0, 5}).v[7] != 5) << 2;
}
