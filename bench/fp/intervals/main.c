// Times three builds of kernels.c in one process, in turn.
#include "../../timing.h"

#include <string.h>

enum { BYTES = 12288, COUNT = BYTES / sizeof(double), PADDING = 40, BUILDS = 3 };

typedef void Kernel(void *, const void *, const void *, int);

static _Alignas(64) double data[3][COUNT + PADDING];

static void time_builds(const char *name, Kernel *const builds[BUILDS]) {
  double best[BUILDS] = {1e300, 1e300, 1e300};
  uint64_t sums[BUILDS];
  for (int turn = 0; turn < 8 * BUILDS; turn++) {
    int build = turn % BUILDS;
    memset(data[0], 0, BYTES);
    double time = BEST_NS(5, 20, builds[build](data[0], data[1], data[2], BYTES));
    best[build] = time < best[build] ? time : best[build];
    sums[build] = checksum(data[0], BYTES);
  }
  for (int build = 0; build < BUILDS; build++)
    report(name, best[build], sums[build]);
}

#define TIME(name)                                                                                 \
  Kernel name##_directed, name##_nearest, name##_expert;                                           \
  time_builds(#name, (Kernel *[]){name##_directed, name##_nearest, name##_expert})

int main(void) {
  for (int row = 1; row < 3; row++)
    for (int i = 0; i < COUNT; i++)
      data[row][i] = 1 + (i / 2 * 7919 + row * 104729) % 1009 / 1013.0 + i % 2 / 1019.0;
  TIME(sum);
  TIME(dot);
  TIME(matmul);
  TIME(horner);
  TIME(newton);
  TIME(norm);
  TIME(quadrature);
  TIME(midrad);
  TIME(grid);
  TIME(running_error);
  TIME(orientation);
  TIME(cases);
  TIME(recurrence);
  TIME(unrestricted);
}
