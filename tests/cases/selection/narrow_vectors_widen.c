// A loop of SSE2's intrinsics gets wider vectors, and still loads each whole vector before it stores one.
// FLAGS: -O2
// FLAGS: -O3 -fclone=all
// LEVELS: all
// CPUS: qemu64
// ASM-MUST: v(xorps|pxor)\s.*ymm
// ASM-MUST: vmulps\s.*ymm
#include <emmintrin.h>
#include <string.h>

__attribute__((noinline)) void flip(char *to, const char *from, long n) {
  for (long i = 0; i < n; i++) {
    __m128i *at = (__m128i *)(to + 16 * i);
    _mm_storeu_si128(at, _mm_xor_si128(_mm_loadu_si128(at), _mm_loadu_si128((const __m128i *)(from + 16 * i))));
  }
}

__attribute__((noinline)) void scale(float *to, const float *from, long n) {
  for (long i = 0; i < n; i++) _mm_storeu_ps(to + 4 * i, _mm_mul_ps(_mm_loadu_ps(from + 4 * i), _mm_set1_ps(0.3f)));
}

enum { ROOM = 1024 };

int main(void) {
  for (int n = 0; n < 40; n++)
    for (int gap = -70; gap <= 270; gap += gap < 70 ? 1 : 200) {
      volatile float cells[ROOM];
      volatile char bytes[4 * ROOM];
      float found[ROOM];
      char flipped[4 * ROOM];
      for (int i = 0; i < ROOM; i++) cells[i] = found[i] = i + 0.1f;
      for (int i = 0; i < 4 * ROOM; i++) bytes[i] = flipped[i] = i * i >> 3;
      scale(found + 100 + gap, found + 100, n);
      flip(flipped + 1000 + 3 * gap, flipped + 1000, n);
      for (int i = 0; i < n; i++) {
        float lanes[4];
        char part[16];
        for (int k = 0; k < 4; k++) lanes[k] = cells[100 + 4 * i + k] * 0.3f;
        for (int k = 0; k < 4; k++) cells[100 + gap + 4 * i + k] = lanes[k];
        for (int k = 0; k < 16; k++) part[k] = bytes[1000 + 16 * i + k];
        for (int k = 0; k < 16; k++) bytes[1000 + 3 * gap + 16 * i + k] ^= part[k];
      }
      if (memcmp(found, (void *)cells, sizeof found) || memcmp(flipped, (void *)bytes, sizeof flipped)) return 1;
    }
}
