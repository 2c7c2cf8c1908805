// Interval kernels. Each has one formula for the lower bound and one for the upper, and is built in
// one of three ways: both rounded to nearest, each under its own pragma in one loop (DIRECTED), or
// in two loops with fesetround between them (BY_HAND).
#include <fenv.h>

#define DOWN _Pragma("STDC FENV_ROUND FE_DOWNWARD")
#define UP _Pragma("STDC FENV_ROUND FE_UPWARD")
#define LOOP for (int i = 0; i < n; i++)

#if defined DIRECTED
#define BOUNDS(lower, upper)                                                                       \
  LOOP {                                                                                           \
    {                                                                                              \
      DOWN lower;                                                                                  \
    }                                                                                              \
    {                                                                                              \
      UP upper;                                                                                    \
    }                                                                                              \
  }
#elif defined BY_HAND
#define BOUNDS(lower, upper)                                                                       \
  fesetround(FE_DOWNWARD);                                                                         \
  LOOP lower;                                                                                      \
  fesetround(FE_UPWARD);                                                                           \
  LOOP upper;                                                                                      \
  fesetround(FE_TONEAREST);
#else
#define BOUNDS(lower, upper)                                                                       \
  LOOP {                                                                                           \
    lower;                                                                                         \
    upper;                                                                                         \
  }
#endif

#define KERNEL(name, T, lower, upper)                                                              \
  void name##_##T(int n, T *restrict lo, T *restrict hi, const T *al, const T *ah, const T *bl,    \
                  const T *bh) {                                                                   \
    BOUNDS(lo[i] = lower, hi[i] = upper)                                                           \
  }

// All operands are positive, so like bounds go together, except in a divisor.
#define KERNELS(T)                                                                                 \
  KERNEL(add, T, al[i] + bl[i], ah[i] + bh[i])                                                     \
  KERNEL(muladd, T, al[i] * bl[i] + al[i], ah[i] * bh[i] + ah[i])                                  \
  KERNEL(chain, T, ((al[i] * bl[i] + al[i]) * bl[i] + al[i]) * bl[i] + al[i],                      \
         ((ah[i] * bh[i] + ah[i]) * bh[i] + ah[i]) * bh[i] + ah[i])                                \
  KERNEL(divide, T, al[i] / bh[i], ah[i] / bl[i])

KERNELS(float)
KERNELS(double)
