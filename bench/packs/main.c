#include "../timing.h"

enum { N = 1024 };
typedef void loop(long *out, const long *a, const long *b, size_t n);
loop products, hash, crc, deposits;

static long a[N], b[N], out[N];

static void measure(const char *name, loop *run) {
  double time = BEST_NS(40, 20, run(out, a, b, N));
  report(name, time / N, checksum(out, sizeof out));
}

int main(void) {
  uint64_t seed = 1;
  for (int i = 0; i < N; i++) {
    a[i] = seed = seed * 6364136223846793005u + 1;
    b[i] = seed ^ seed >> 31;
  }
  measure("clmul", products);
  measure("clmul-chain", hash);
  measure("crc32c", crc);
  measure("bit_deposit", deposits);
}
