// Encloses pi by Euler's series, 1 + 1/4 + 1/9 + ... = pi^2 / 6.
//
//   tailor-cc -O2 examples/interval.c -lm && ./a.out
#include "interval.h"

#include <stdio.h>

int main(void) {
  enum { TERMS = 1000000 };
  // The terms that are left out sum to between 1 / (TERMS + 1) and 1 / TERMS.
  interval sum = interval_div(point(1), (interval){TERMS, TERMS + 1});
  for (int k = TERMS; k >= 1; k--)
    sum = interval_add(sum, interval_div(point(1), interval_mul(point(k), point(k))));
  interval pi = interval_sqrt(interval_mul(point(6), sum));

  // Printing rounds too, so each bound is printed in its own direction.
  {
#pragma STDC FENV_ROUND FE_DOWNWARD
    printf("%.13f <= pi", pi.lo);
  }
  {
#pragma STDC FENV_ROUND FE_UPWARD
    printf(" <= %.13f\n", pi.hi);
  }
}
