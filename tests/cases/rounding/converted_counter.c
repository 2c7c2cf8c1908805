// A loop's counter converts to +0 in every mode, also in a callee that itself needs none.
// FLAGS: -O2 -lm
// FLAGS: -Os -lm
// FLAGS: -O2 -frounding-math -flto -fuse-ld=lld -lm
// LEVELS: all
#include <math.h>
#include <tailor/rounding.h>

#define KEPT __attribute__((noinline))
double counts[100], sines[100];

KEPT double divide_by_each(int end) {
  double value = 1;
  for (int i = -50; i < end; i++)
    value = tailor_div_down(value, i);
  return value;
}

KEPT void from_zero(int end, double step) {
#pragma STDC FENV_ROUND FE_DOWNWARD
  for (int i = 0; i < end; i++)
    counts[i] = step / i, sines[i] = sin(step * i);
}

KEPT static void count(int end) {
  for (int i = -50; i < end; i++)
    *(volatile double *)counts = i;
}

KEPT double around_a_call(double a, int end) {
#pragma STDC FENV_ROUND FE_DOWNWARD
  counts[1] = a / 3;
  count(end);
  return a / counts[0];
}

int main(int one, char **arguments) {
  from_zero(one, 0.5);
  if (counts[0] != INFINITY || signbit(sines[0]))
    return 1;
  return divide_by_each(one) != INFINITY || around_a_call(one, one) != INFINITY;
}
