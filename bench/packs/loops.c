// Loops over builtins. With BY_HAND, they use x86's intrinsics instead of the packs.
#include <stddef.h>

#ifdef BY_HAND
#include <immintrin.h>
#define clmul(a, b)                                                                                \
  _mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128(a), _mm_cvtsi64_si128(b), 0))
#define crc32c _mm_crc32_u64
#define bit_deposit _pdep_u64
#endif

void products(long *out, const long *a, const long *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = clmul(a[i], b[i]);
}

void hash(long *out, const long *a, const long *b, size_t n) {
  long state = 0;
  for (size_t i = 0; i < n; i++)
    state = clmul(state ^ a[i], b[i] | 1);
  *out = state;
}

void crc(long *out, const long *a, const long *, size_t n) {
  unsigned sum = ~0u;
  for (size_t i = 0; i < n; i++)
    sum = crc32c(sum, (unsigned long)a[i]);
  *out = sum;
}

void deposits(long *out, const long *a, const long *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    out[i] = bit_deposit((unsigned long)a[i], (unsigned long)b[i]);
}
