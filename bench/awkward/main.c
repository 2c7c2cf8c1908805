// Usage: awkward shapes|roots LIBRARY...
// Times each kernel of each library. The libraries take turns on the same arrays.
#include "../timing.h"
#include "kernels.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { N = 2000, ROOM = 8 * N, MAX_LIBRARIES = 8, TURNS = 12 };

enum Kind { SIGNED, POSITIVE, RARELY_POSITIVE, RUNS, INDEXES };

static void *libraries[MAX_LIBRARIES];
static int count;

// The arrays start at different places in a page, so that no load seems to follow a store.
static _Alignas(4096) uint64_t arrays[3][ROOM + 168];

static uint64_t next_random(void) {
  static uint64_t seed = 1;
  seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return seed ^ seed >> 32;
}

static int sign(enum Kind kind, int index) {
  switch (kind) {
  case RARELY_POSITIVE:
    return next_random() % 200 ? -1 : 1;
  case RUNS:
    return index / 150 % 2 ? -1 : 1;
  default:
    return kind == SIGNED && next_random() % 2 ? -1 : 1;
  }
}

#define FILL(array, Type, kind)                                                                    \
  for (int i = 0; i < ROOM; i++)                                                                   \
    array[i] = kind == INDEXES                 ? (Type)(next_random() % N)                         \
               : kind == SIGNED && !(Type)0.5 ? (Type)next_random()                               \
                                               : (Type)(sign(kind, i) * (Type)(next_random() % 9999 + 97) / 97);

#define RUN(name, Out, A, kind_a, B, kind_b)                                                       \
  {                                                                                                \
    Out *out = (Out *)arrays[0];                                                                   \
    A *a = (A *)arrays[1];                                                                         \
    B *b = (B *)arrays[2];                                                                         \
    FILL(a, A, kind_a)                                                                             \
    FILL(b, B, kind_b)                                                                             \
    double best[MAX_LIBRARIES];                                                                    \
    for (int turn = 0; turn < TURNS; turn++)                                                       \
      for (int each = 0; each < count; each++) {                                                   \
        void (*kernel)(Out *, const A *, const B *, int) = dlsym(libraries[each], #name);          \
        memset(out, 0, sizeof arrays[0]);                                                          \
        double time = BEST_NS(5, 40, kernel(out, a, b, N));                                        \
        best[each] = turn && best[each] < time ? best[each] : time;                                \
        if (turn == TURNS - 1)                                                                     \
          report(#name, best[each], checksum(out, sizeof arrays[0]));                              \
      }                                                                                            \
  }

int main(int argc, char **argv) {
  for (; count < argc - 2 && count < MAX_LIBRARIES; count++)
    if (!(libraries[count] = dlopen(argv[count + 2], RTLD_NOW)))
      return fprintf(stderr, "%s\n", dlerror()), 1;
  if (argc > 1 && !strcmp(argv[1], "roots")) {
    ROOTS(RUN)
  } else {
    SHAPES(RUN)
  }
}
