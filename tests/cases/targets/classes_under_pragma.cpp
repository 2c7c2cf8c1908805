// Methods, templates, member initializers, assembly and every kind of lambda get the target.
// FLAGS: -O0 -std=c++17 -Werror
// FLAGS: -O2 -std=c++17 -Werror
// CPUS: Nehalem Haswell
#include <algorithm>
#include <immintrin.h>
#define MASK(x) _mm256_movemask_epi8(_mm256_set1_epi16(x))
int later(int);
int earlier(int x) { return later(x); }
#pragma GCC push_options
#pragma GCC target("avx2")
int prototyped(int);
int later(int x) { return MASK(x); }
auto at_file_scope = [](int x) { return MASK(x); };
namespace kernels {
template <typename T> struct Box {
  int mask = MASK(T(0x80));
  T outside(T);
  int assembled(int x) {
    __m256i v = _mm256_set1_epi32(x);
    asm("vpaddd %0, %0, %0" : "+x"(v));
    return _mm256_extract_epi32(v, 7);
  }
  friend int befriended(Box, int x) { return MASK(x); }
};
template <typename T> T Box<T>::outside(T x) { return MASK(x); }
} // namespace kernels
int boxes() {
  kernels::Box<int> box;
  return box.mask == box.outside(0x80) && box.assembled(4) == 8 && befriended(box, -1) == -1;
}
#pragma GCC pop_options
int prototyped(int x) { return MASK(x); }

template <typename T> [[gnu::target("avx2", "bmi2")]] bool lambdas(T x) {
  auto generic = [](auto y) { return [=]() __attribute__((always_inline)) { return MASK(y); }(); };
  __m256i (*pointer)(__m256i) = [](__m256i v) { return _mm256_abs_epi32(v); };
  T cells[] = {1, x, 2};
  std::sort(cells, cells + 3, [](T a, T b) __attribute__((always_inline)) { return a > b; });
  return generic(x) == -1 && _mm256_extract_epi32(pointer(_mm256_set1_epi32(x)), 7) == 1 && cells[2] == x;
}
int main() {
  return __builtin_cpu_supports("bmi2") &&
         !(boxes() && earlier(-1) == -1 && prototyped(-1) == -1 && at_file_scope(-1) == -1 && lambdas(-1));
}
