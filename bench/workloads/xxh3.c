// xxHash XXH3, inlined, over 64 KiB buffers (vector path chosen by #ifdef).
// FLAGS: 
// REPARSE
#define XXH_INLINE_ALL
#include <xxhash.h>

#include "workload.h"

int main(void) {
  enum { REPS = 130000, N = 1 << 16 };
  static unsigned char in[N + 1024] __attribute__((aligned(64)));
  for (int i = 0; i < N + 1024; i++) in[i] = rnd();
  for (int r = 0; r < REPS; r++) sum += XXH3_64bits(in + rnd() % 8 * 64, N + rnd() % 256);
  printf("%016llx\n", (unsigned long long)sum);
  return 0;
}
