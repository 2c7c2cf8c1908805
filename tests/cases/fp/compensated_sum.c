// Compensated sums in precise regions survive -ffast-math, inlined into fast code or written inside it.
// FLAGS: -O2 -ffast-math -lm
// FLAGS: -O3 -ffast-math -fclone=all -lm
// LEVELS: all
#include "inputs/check.h"

#pragma float_control(precise, on, push)
static inline double error_of_sum(double a, double b) {
  double sum = a + b, part = sum - a;
  return (a - (sum - part)) + (b - part);
}
static inline double rounded(double x) { return x + 0x1.8p52; }
static inline int is_nan(double x) { return x != x; }
#pragma float_control(pop)

__attribute__((noinline)) double kahan(const double *x, int n) {
  double sum = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    double term = x[i] * 2;
    {
#pragma clang fp reassociate(off)
      double next = sum + (term - lost);
      lost = (next - sum) - (term - lost);
      sum = next;
    }
  }
  return sum;
}

__attribute__((noinline)) int quotient_is_nan(double a, double b) { return is_nan(a / b); }

int main(void) {
  volatile double one = 1, tiny = 0x1p-60, zero = 0;
  SAME(error_of_sum(one, tiny) * 2, 0x1p-59);
  SAME(rounded(one * 2.25) - 0x1.8p52, 2);
  double x[1025] = {0.5};
  for (int i = 1; i < 1025; i++)
    x[i] = tiny;
  SAME(kahan(x, 1025), 1 + 0x1p-49);
  MUST(quotient_is_nan(zero, zero));
  return bad;
}
