// zstd level 3 and 7 compress, then decompress, 4 MiB of text (has its own BMI2 dispatch and assembly).
// FLAGS: -I$ZSTD_SRC -DZSTD_LEGACY_SUPPORT=0 $ZSTD_SRC/common/*.c $ZSTD_SRC/compress/*.c $ZSTD_SRC/decompress/*.c $ZSTD_SRC/decompress/*.S
#include "zstd.h"

#include "workload.h"

int main(void) {
  enum { REPS = 4, N = 4 << 20 };
  unsigned char *in = malloc(N), *z = malloc(2 * N), *out = malloc(N);
  size_t n = 0;
  text(in, N);
  for (int r = 0; r < REPS; r++)
    for (int level = 3; level <= 7; level += 4) {
      n = ZSTD_compress(z, 2 * N, in, N, level);
      for (int k = 0; k < 3; k++) if (ZSTD_decompress(out, N, z, n) != N) abort();
      mix(&n, sizeof n);
    }
  if (memcmp(in, out, N)) abort();
  mix(z, n);
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
