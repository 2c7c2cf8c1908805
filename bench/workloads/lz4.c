// LZ4 block compress and decompress, 2 MiB of text (control).
// FLAGS: -I$LZ4_SRC $LZ4_SRC/lz4.c
#include "lz4.h"

#include "workload.h"

int main(void) {
  enum { REPS = 45, N = 2 << 20 };
  char *in = malloc(N), *z = malloc(2 * N), *out = malloc(N);
  int n = 0;
  text((unsigned char *)in, N);
  for (int r = 0; r < REPS; r++) {
    n = LZ4_compress_default(in, z, N, 2 * N);
    for (int k = 0; k < 4; k++) if (LZ4_decompress_safe(z, out, n, N) != N) abort();
  }
  if (memcmp(in, out, N)) abort();
  mix(z, n);
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
