// In a parallel loop with several modes, an iteration still sees its own stores through another pointer.
// FLAGS: -O2 -fopenmp-simd
// FLAGS: -O1 -fopenmp-simd
// LEVELS: all
#include <tailor/rounding.h>

__attribute__((noinline)) void step(double *x, double *y, double *high, int n) {
#pragma omp simd
  for (int i = 0; i < n; i++) {
    x[i] = tailor_div_up(x[i], 3);
    y[i] = y[i] / 7;
    high[i] = tailor_add_up(high[i], 1);
  }
}

enum { N = 1000 };
double same[N], apart[3][N];

int main(void) {
  for (int i = 0; i < N; i++)
    same[i] = apart[0][i] = apart[1][i] = apart[2][i] = 1;
  step(same, same, same, N);
  step(apart[0], apart[1], apart[2], N);
  for (int i = 0; i < N; i++)
    if (same[i] != 0x1.0c30c30c30c31p+0 || apart[0][i] != 0x1.5555555555556p-2 || apart[1][i] != 1.0 / 7 || apart[2][i] != 2)
      return 1;
}
