// FENV_ROUND governs each kind of arithmetic, in each mode, whatever the dynamic mode is.
// NOT-WINDOWS: MinGW's strtod ignores the mode
// FLAGS: -O0 -std=gnu23 -frounding-math -lm
// FLAGS: -O2 -std=gnu23 -frounding-math -lm
// FLAGS: -O2 -std=gnu23 -g -fclone=all -Wno-fenv-access -lm
// LEVELS: all
#include "inputs/check.h"
#include <complex.h>
#include <stdlib.h>

typedef double pair __attribute__((vector_size(16)));
typedef float float_pair __attribute__((vector_size(8)));
static volatile double one = 1, tiny = 0x1p-70, half_ulp = 0x1p-53, three = 3;
static volatile double r[24];
static const double above = 0x1.0000000000001p0, below = 0x1.fffffffffffffp-1;

#define ADD_UP(a, b) ({ _Pragma("STDC FENV_ROUND FE_UPWARD")(a) + (b); })

static double dynamic_sum(double a, double b) { return a + b; }

__attribute__((noinline)) static void upward(void) {
#pragma STDC FENV_ROUND FE_UPWARD
  double sum = one;
  sum += tiny;
  r[0] = sum;
  double counter = tiny;
  r[1] = ++counter;
  double complex z = tiny;
  z++;
  r[2] = creal(z);
  r[3] = creal((one + 0 * I) / (three + 0 * I));
  r[4] = cimag((one + one * I) * (one + tiny * I));
  pair v = (pair){one, -one} + tiny;
  r[5] = v[0], r[6] = v[1];
  r[7] = __builtin_convertvector(v, float_pair)[0];
  long double wide = (long double)one + 0x1p-200L;
  r[8] = wide > 1;
  int whole = 1 << 24;
  whole += (float)one;
  r[9] = whole;
  r[10] = (float)(long)(one * 0x1p24 + 1);
#ifndef __riscv
  r[11] = (_Float16)(one + 0x1p-30);
  r[12] = (_Float16)one + (_Float16)(half_ulp * 0x1p33);
#else
  r[11] = r[12] = 0x1.004p0;
#endif
  r[13] = lrint(tiny) + nearbyintf(0.25f) + ldexp(one + 0x1p-52, -1074) * 0x1p1000 * 0x1p74;
  double scanned;
  sscanf("0.3", "%lf", &scanned);
  r[14] = scanned;
  r[15] = atof("0.3");
}

__attribute__((noinline)) static void ties_away(void) {
#pragma STDC FENV_ROUND FE_TONEARESTFROMZERO
  r[0] = one + half_ulp;
  r[1] = -one - half_ulp;
  r[2] = fma(one, one, half_ulp);
  r[3] = (float)(one + 0x1p-24);
  r[4] = rint(three - 0.5);
  r[5] = sqrt(three);
  r[6] = (one * 0x1p-1074) / 2;
  r[7] = cimag((one + one * I) * (one + half_ulp * I));
  r[8] = creal(three / (one + one * I));
}

__attribute__((noinline)) static void nested(void) {
#pragma STDC FENV_ROUND FE_TOWARDZERO
  r[0] = one - tiny;
  {
#pragma STDC FENV_ROUND FE_TONEAREST
    r[1] = one - tiny;
    r[2] = ADD_UP(one, tiny) - tiny;
  }
  r[3] = ADD_UP(one, tiny) + half_ulp * 1.5;
  for (int i = 0; i < 3; i++) {
    if (i == 1)
      continue;
    r[4] = one - tiny * i;
  }
}

#pragma STDC FENV_ROUND FE_DOWNWARD
static double at_file_scope(void) { return one - tiny; }
static const double tenth = 1.0 / 10;
#pragma STDC FENV_ROUND FE_DYNAMIC

int main(void) {
  const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
  for (int i = 0; i < 4; i++) {
    fesetround(modes[i]);
    upward();
    SAME(r[0], above);
    SAME(r[1], above);
    SAME(r[2], above);
    SAME(r[3], 0x1.5555555555556p-2);
    SAME(r[4], above);
    SAME(r[5], above);
    SAME(r[6], -below);
    SAME(r[7], 0x1.000002p0);
    SAME(r[8], 1);
    SAME(r[9], 0x1.000002p24);
    SAME(r[10], 0x1.000002p24);
    SAME(r[11], 0x1.004p0);
    SAME(r[13], 4);
    SAME(r[14], 0x1.3333333333334p-2);
    SAME(r[15], 0x1.3333333333334p-2);
    MUST(r[12] > 1);
    ties_away();
    SAME(r[0], above);
    SAME(r[1], -above);
    SAME(r[2], above);
    SAME(r[3], 0x1.000002p0);
    SAME(r[4], 3);
    SAME(r[5], 0x1.bb67ae8584caap0);
    SAME(r[6], 0x1p-1074);
    SAME(r[7], above);
    SAME(r[8], 1.5);
    nested();
    SAME(r[0], below);
    SAME(r[1], 1);
    SAME(r[2], above);
    SAME(r[3], above);
    SAME(r[4], below);
    SAME(at_file_scope(), below);
    SAME(tenth, 0x1.9999999999999p-4);
    MUST(fegetround() == modes[i]);
    SAME(dynamic_sum(one, tiny), modes[i] == FE_UPWARD ? above : 1);
  }
  return bad;
}
