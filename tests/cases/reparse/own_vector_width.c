// Vectors that the source widens for AVX-512 stay whole, though no signature holds one.
// FLAGS: -O2 -fclone-reparse
// ASM-MUST: vaddps.*zmm
#ifdef __AVX512F__
#define BYTES 64
#else
#define BYTES 16
#endif
typedef float pack __attribute__((vector_size(BYTES), aligned(4)));

__attribute__((noinline)) void twice(float *cells) { *(pack *)cells += *(pack *)cells; }

int main(void) {
  float cells[16] = {3};
  twice(cells);
  return cells[0] != 6;
}
