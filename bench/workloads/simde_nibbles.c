// SIMDe: AVX2 byte shuffles and multiply-adds, which the baseline emulates and #ifdef makes native.
// FLAGS: -DNDEBUG
// REPARSE
#include <simde/x86/avx2.h>

#include "workload.h"

enum { REPS = 40000, N = 16384 };
static void score(const uint8_t *codes, const uint8_t *table, const int8_t *weights, int32_t *out) {
  simde__m256i lut = simde_mm256_loadu_si256(table), low = simde_mm256_set1_epi8(15);
  simde__m256i ones = simde_mm256_set1_epi16(1), total = simde_mm256_setzero_si256();
  for (int i = 0; i < N; i += 32) {
    simde__m256i v = simde_mm256_loadu_si256(codes + i);
    simde__m256i a = simde_mm256_shuffle_epi8(lut, simde_mm256_and_si256(v, low));
    simde__m256i b = simde_mm256_shuffle_epi8(lut, simde_mm256_and_si256(simde_mm256_srli_epi16(v, 4), low));
    simde__m256i pairs = simde_mm256_maddubs_epi16(simde_mm256_add_epi8(a, b), simde_mm256_loadu_si256(weights + i));
    total = simde_mm256_add_epi32(total, simde_mm256_madd_epi16(pairs, ones));
  }
  simde_mm256_storeu_si256(out, total);
}
int main(void) {
  uint8_t *codes = malloc(N), table[32];
  int8_t *weights = malloc(N);
  for (int i = 0; i < N; i++) codes[i] = rnd(), weights[i] = rnd() % 64 - 32;
  for (int r = 0; r < REPS; r++) {
    int32_t out[8];
    for (int i = 0; i < 32; i++) table[i] = rnd() % 64;
    score(codes, table, weights, out);
    mix(out, sizeof out);
  }
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
