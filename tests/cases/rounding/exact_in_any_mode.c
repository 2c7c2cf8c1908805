// Operations that no mode can change give the same bits when the program rounds downward, vectorized or not.
// FLAGS: -O2 -frounding-math -lm
// FLAGS: -O3 -frounding-math -flto -fuse-ld=lld -lm
// LEVELS: all
#include <fenv.h>
#include <math.h>

double halves[64], wholes[64], converted[64];
unsigned zeros[64];

__attribute__((noinline)) void round_all(int n) {
  for (int i = 0; i < n; i++)
    wholes[i] = round(halves[i]);
}

__attribute__((noinline)) void convert_all(int n) {
  for (int i = 0; i < n; i++)
    converted[i] = zeros[i];
}

volatile int count = 64;

int main(void) {
  const double given[] = {0.5, -0.5, 0.49999999999999994, -0.25, 2.5, 0x1p52 + 1, -INFINITY, 0};
  const double right[] = {1, -1, 0, -0.0, 3, 0x1p52 + 1, -INFINITY, 0};
  for (int i = 0; i < count; i++)
    halves[i] = given[i % 8], zeros[i] = count - 64;
  const int modes[] = {FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  for (int mode = 0; mode < 3; mode++) {
    fesetround(modes[mode]);
    round_all(count), convert_all(count);
    for (int i = 0; i < count; i++)
      if (wholes[i] != right[i % 8] || !signbit(wholes[i]) != !signbit(right[i % 8]) || signbit(converted[i]))
        return 1;
  }
}
