#include <wmmintrin.h>

static __v2du product(long a, long b) {
  return (__v2du)_mm_clmulepi64_si128(_mm_cvtsi64_si128(a), _mm_cvtsi64_si128(b), 0);
}

long clmul(long a, long b) { return product(a, b)[0]; }
long clmulh(long a, long b) { return product(a, b)[1]; }
long clmulr(long a, long b) { return product(a, b)[1] << 1 | product(a, b)[0] >> 63; }
