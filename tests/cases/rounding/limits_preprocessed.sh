#!/bin/sh
# The limits of every type keep their values under each mode, in preprocessed text too.
set -e
cat > a.c <<'C'
#include <float.h>
#include <math.h>
#define LIMITS {FLT_MAX, FLT_MIN, FLT_EPSILON, FLT_TRUE_MIN, DBL_MAX, DBL_MIN, DBL_EPSILON, DBL_TRUE_MIN, \
                LDBL_MAX, LDBL_MIN, LDBL_EPSILON, LDBL_TRUE_MIN, __FLT16_MAX__, __FLT16_EPSILON__, MAXFLOAT}
long double right[] = LIMITS;
#pragma STDC FENV_ROUND FE_UPWARD
long double up[] = LIMITS;
#pragma STDC FENV_ROUND FE_DOWNWARD
long double down[] = LIMITS;
int main(void) {
  for (int i = 0; i < 15; i++)
    if (up[i] != right[i] || down[i] != right[i])
      return 1;
}
C
tailor-cc -D_GNU_SOURCE -Werror a.c && ./a.out || exit 1
tailor-cc -D_GNU_SOURCE -E a.c -o a.i && tailor-cc a.i && ./a.out
