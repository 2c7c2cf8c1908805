#include <immintrin.h>
struct Square {
  int side;
  __attribute__((noinline)) int area() const {
#ifdef __AVX2__
    __m256i sides = _mm256_set1_epi32(side);
    return _mm256_extract_epi32(_mm256_madd_epi16(sides, sides), 7);
#else
    return side * side;
#endif
  }
};
int fast(int side);
