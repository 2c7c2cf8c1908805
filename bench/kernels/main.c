// Times each kernel on arrays that fit in the first-level cache.
#include "../timing.h"
#include "kernels.h"

enum { BYTES = 8192 };

#define DECLARE(name, Out, In) void name(Out *out, const In *a, const In *b, int n);
KERNELS(DECLARE)

static uint64_t next_random(void) {
  static uint64_t seed = 1;
  seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return seed ^ seed >> 32;
}

#define RANDOM(Type)                                                                               \
  ((Type)0.5 ? (Type)((int)(next_random() % 20001) - 10000) / 97 : (Type)next_random())

#define RUN(name, Out, In)                                                                         \
  {                                                                                                \
    enum { N = BYTES / sizeof(In) };                                                               \
    static _Alignas(64) Out out[N];                                                                \
    static _Alignas(64) In a[N], b[N];                                                             \
    for (int i = 0; i < N; i++)                                                                    \
      a[i] = RANDOM(In), b[i] = RANDOM(In);                                                        \
    double time = BEST_NS(30, 200, name(out, a, b, N));                                            \
    report(#name, time, checksum(out, sizeof out));                                                \
  }

int main(void) { KERNELS(RUN) }
