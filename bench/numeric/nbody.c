// Bodies that attract one another, stepped by leapfrog.
#include "../timing.h"

#include <math.h>

enum { BODIES = 1000, STEPS = 60 };

static double place[3][BODIES], speed[3][BODIES], mass[BODIES];

static void accelerate(int body, double step) {
  double ax = 0, ay = 0, az = 0;
  for (int other = 0; other < BODIES; other++) {
    double dx = place[0][other] - place[0][body], dy = place[1][other] - place[1][body];
    double dz = place[2][other] - place[2][body], square = dx * dx + dy * dy + dz * dz + 1e-3;
    double pull = mass[other] / (square * sqrt(square));
    ax += pull * dx, ay += pull * dy, az += pull * dz;
  }
  speed[0][body] += step * ax, speed[1][body] += step * ay, speed[2][body] += step * az;
}

int main(void) {
  for (int i = 0; i < BODIES; i++) {
    double radius = cbrt(i + 1.0), angle = 2.399963 * i;
    place[0][i] = radius * cos(angle), place[1][i] = radius * sin(angle), place[2][i] = sin(7.0 * i);
    mass[i] = exp(-i / 500.0);
  }
  for (int step = 0; step < STEPS; step++) {
    for (int i = 0; i < BODIES; i++) accelerate(i, 0.01);
    for (int axis = 0; axis < 3; axis++)
      for (int i = 0; i < BODIES; i++) place[axis][i] += 0.01 * speed[axis][i];
  }
  printf("%016llx\n", (unsigned long long)checksum(place, sizeof place));
}
