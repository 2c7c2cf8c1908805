// Element-wise loops, which are built with and without -frounding-math.
#include <math.h>

#define KERNEL(name, T, ...)                                                                       \
  void name##_##T(int n, T *restrict x, T *restrict y, const T *a, const T *b, const T *c,         \
                  const T *d) {                                                                    \
    for (int i = 0; i < n; i++)                                                                    \
      __VA_ARGS__;                                                                                 \
  }

#define KERNELS(T, root)                                                                           \
  KERNEL(add, T, x[i] = a[i] + b[i])                                                               \
  KERNEL(muladd, T, x[i] = a[i] * b[i] + c[i], y[i] = 3 * d[i] - a[i])                             \
  KERNEL(chain, T, x[i] = ((a[i] * b[i] + c[i]) * b[i] + d[i]) * b[i] + 1,                         \
         y[i] = a[i] < c[i] ? a[i] * d[i] : (T)i)                                                  \
  KERNEL(divide, T, x[i] = a[i] / b[i], y[i] = root(c[i]) / d[i])

KERNELS(float, sqrtf)
KERNELS(double, sqrt)
