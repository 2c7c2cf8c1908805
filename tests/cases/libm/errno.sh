#!/bin/sh
# errno is what the C library leaves: after one call, and after a vectorized loop that fails in several ways.
set -e
cat >a.c <<'C'
#define _GNU_SOURCE
#include "functions.h"
#include <errno.h>
#include <math.h>
#include <stdio.h>

static volatile double IN[] = {0, -0.0, 1, -1, 0.5, 2, -2.5, 27, -5000, 5000, 3e38, -3e38, 1e308, INFINITY, -INFINITY, NAN};
#define SINGLE(name, T, operands)                                                                  \
  for (int i = 0; i < (operands > 1 ? 256 : 16); i++) {                                            \
    T x = IN[i % 16], y = IN[i / 16];                                                              \
    errno = 0;                                                                                     \
    volatile T result = name(TAKE_##operands(x, y));                                               \
    printf(#name "(%g, %g): %d\n", x, y, errno);                                                   \
  }
#define SINGLES(name, operands, ...) SINGLE(name, double, operands) SINGLE(name##f, float, operands)

#define LOOP(name, T, value)                                                                       \
  __attribute__((noinline)) void name(T *restrict out, const T *x, int n) {                        \
    for (int i = 0; i < n; i++) out[i] = value;                                                    \
  }                                                                                                \
  static void try_##name(void) {                                                                   \
    for (int round = 0; round < 500; round++) {                                                    \
      T x[100], out[100];                                                                          \
      for (int i = 0; i < 100; i++) x[i] = next_random() % 40 ? 1.5 : IN[next_random() % 16];      \
      errno = 7;                                                                                   \
      name(out, x, next_random() % 100);                                                           \
      printf(#name ": %d\n", errno);                                                               \
    }                                                                                              \
  }
LOOP(ranges, float, expf(x[i]))
LOOP(domains, double, sin(x[i]) + sqrt(x[i]))
LOOP(both, float, logf(x[i]))
LOOP(chained, double, log(exp(x[i]) - 1))
LOOP(chosen, float, x[i] > 1 ? expf(x[i]) : sqrtf(x[i]))

int main(void) {
  FUNCTIONS(SINGLES)
  try_ranges(), try_domains(), try_both(), try_chained(), try_chosen();
}
C
flags="-w -I$(dirname "$0")/inputs a.c -lm"
clang -O0 $flags; ./a.out >expected
tailor-cc -O2 -fcorrect-libm -Rpass=tailor $flags 2>said
for name in ranges domains both chained chosen; do grep -q "'$name'" said; done
for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out | diff expected -; done
tailor-cc -O0 -fcorrect-libm $flags; ./a.out | diff expected -
