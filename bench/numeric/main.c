// Usage: numeric sums|math|calls|errors COUNT LIBRARY...
// Times each kernel of each library on so many elements. The libraries take turns on the same arrays.
// In place of a time, `errors` gives the share of results, in a million, that are not the last library's.
#include "../timing.h"
#include "kernels.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

enum { ROOM = 4200, MAX_LIBRARIES = 8, TURNS = 6, ELEMENTS_IN_BATCH = 20000, ERROR_ROUNDS = 250 };

static void *libraries[MAX_LIBRARIES];
static int count, n;

// The arrays start at different places in a page, so that no load seems to follow a store.
static _Alignas(4096) double arrays[4][ROOM + 64];

static double next_random(double low, double high) {
  static uint64_t seed = 1;
  seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
  return low + (high - low) * (seed >> 11) * 0x1p-53;
}

#define PREPARE(name, T)                                                                           \
  T *out = (T *)arrays[0], *a = (T *)arrays[1], *b = (T *)arrays[2];                               \
  void (*kernels[MAX_LIBRARIES])(T *, const T *, const T *, int);                                  \
  for (int each = 0; each < count; each++) kernels[each] = dlsym(libraries[each], #name "_" #T);

#define FILL(low, high)                                                                            \
  for (int i = 0; i < ROOM; i++) a[i] = next_random(low, high), b[i] = next_random(low, high);

#define TIME(name, T, low, high)                                                                   \
  {                                                                                                \
    PREPARE(name, T) FILL(low, high)                                                               \
    double best[MAX_LIBRARIES];                                                                    \
    for (int turn = 0; turn < TURNS; turn++)                                                       \
      for (int each = 0; each < count; each++) {                                                   \
        memset(out, 0, sizeof arrays[0]);                                                          \
        double time = BEST_NS(3, ELEMENTS_IN_BATCH / n, kernels[each](out, a, b, n));              \
        best[each] = turn && best[each] < time ? best[each] : time;                                \
        if (turn == TURNS - 1) report(#name "/" #T, best[each], checksum(out, sizeof arrays[0]));  \
      }                                                                                            \
  }

#define COMPARE(name, T, low, high)                                                                \
  {                                                                                                \
    PREPARE(name, T)                                                                               \
    T *right = (T *)arrays[3];                                                                     \
    double wrong[MAX_LIBRARIES] = {0};                                                             \
    for (int round = 0; round < ERROR_ROUNDS; round++) {                                           \
      FILL(low, high)                                                                              \
      kernels[count - 1](right, a, b, n);                                                          \
      for (int each = 0; each < count; each++) {                                                   \
        kernels[each](out, a, b, n);                                                               \
        for (int i = 0; i < n; i++) wrong[each] += out[i] != right[i];                             \
      }                                                                                            \
    }                                                                                              \
    for (int each = 0; each < count; each++) report(#name "/" #T, wrong[each] * 1e6 / ERROR_ROUNDS / n, 0); \
  }

#define TIME_BOTH(name, ...) TIME(name, float, __VA_ARGS__) TIME(name, double, __VA_ARGS__)
#define COMPARE_BOTH(name, ...) COMPARE(name, float, __VA_ARGS__) COMPARE(name, double, __VA_ARGS__)

int main(int argc, char **argv) {
  for (; count < argc - 3 && count < MAX_LIBRARIES; count++)
    if (!(libraries[count] = dlopen(argv[count + 3], RTLD_NOW)))
      return fprintf(stderr, "%s\n", dlerror()), 1;
  if (!count || (n = atoi(argv[2])) < 1 || n > 4096)
    return fputs("numeric: give a set, a count of up to 4096, and libraries\n", stderr), 1;
  if (!strcmp(argv[1], "sums")) {
    SUMS(TIME_BOTH)
  } else if (!strcmp(argv[1], "math")) {
    MATH(TIME_BOTH)
  } else if (!strcmp(argv[1], "calls")) {
    CALLS(TIME_BOTH) OTHER_CALLS(TIME_BOTH)
  } else {
    CALLS(COMPARE_BOTH)
  }
}
