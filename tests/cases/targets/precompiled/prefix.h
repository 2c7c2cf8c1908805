#include <immintrin.h>
#pragma GCC push_options
#pragma GCC optimize("wrapv")
template <typename T> __attribute__((noinline)) bool at_limit(T x) { return x + 1 < x; }
#pragma GCC pop_options
#pragma GCC push_options
#pragma GCC target("avx2")
template <int Lane> int lane(int x) { return _mm256_extract_epi32(_mm256_abs_epi32(_mm256_set1_epi32(x)), Lane); }
struct Wrapped { __m256i lanes; };
