// Built once for each type: T is the type, and KERNEL(name) the kernel's head.
#ifndef T
#include <tgmath.h>

#define PASTE(name, type) name##_##type
#define NAMED(name, type) PASTE(name, type)
#define KERNEL(name) void NAMED(name, T)(T *restrict out, const T *a, [[maybe_unused]] const T *b, int n)
#define EACH for (int i = 0; i < n; i++)

// With -DONE_BY_ONE, no compiler vectorizes the calls.
#ifdef ONE_BY_ONE
#define CALL(name, ...) KERNEL(call_##name) { _Pragma("clang loop vectorize(disable)") EACH out[i] = name(__VA_ARGS__); }
#else
#define CALL(name, ...) KERNEL(call_##name) { EACH out[i] = name(__VA_ARGS__); }
#endif

#define T float
#include "kernels.c"
#undef T
#define T double
#include "kernels.c"
#else

KERNEL(total) {
  T sum = 0;
  EACH sum += a[i];
  *out = sum;
}

KERNEL(dot) {
  T sum = 0;
  EACH sum += a[i] * b[i];
  *out = sum;
}

KERNEL(distance) {
  T sum = 0;
  EACH sum += (a[i] - b[i]) * (a[i] - b[i]);
  *out = sum;
}

KERNEL(positive_part) {
  T sum = 0;
  EACH if (a[i] > 0) sum += a[i];
  *out = sum;
}

KERNEL(moments) {
  T sum = 0, squares = 0;
  EACH sum += a[i], squares += a[i] * a[i];
  out[0] = sum, out[1] = squares;
}

KERNEL(update_and_norm) {
  T sum = 0;
  EACH {
    out[i] = a[i] - (T)0.5 * b[i];
    sum += out[i] * out[i];
  }
  out[n] = sum;
}

KERNEL(matrix_vector) {
  int width = n > 200 ? n / 4 : n;
  for (int row = 0; row < 4; row++) {
    T sum = 0;
    for (int i = 0; i < width; i++) sum += a[row * width + i] * b[i];
    out[row] = sum;
  }
}

KERNEL(sigmoid) { EACH out[i] = 1 / (1 + exp(-a[i])); }

KERNEL(entropy) {
  T sum = 0;
  EACH if (a[i] > 0) sum -= a[i] * log(a[i]);
  *out = sum;
}

KERNEL(waves) { EACH out[i] = sin(a[i]) + (T)0.5 * cos(b[i]); }
KERNEL(gamma_curve) { EACH out[i] = 255 * pow(a[i], (T)(1 / 2.2)); }
KERNEL(activation) { EACH out[i] = tanh(a[i] + b[i]); }
KERNEL(decibels) { EACH out[i] = (T)6.0206 * log2(a[i]); }
KERNEL(octaves) { EACH out[i] = 440 * exp2(a[i]); }
KERNEL(softplus) { EACH out[i] = log(1 + exp(a[i])); }

CALL(exp, a[i]) CALL(exp2, a[i]) CALL(log, a[i]) CALL(log2, a[i]) CALL(sin, a[i]) CALL(cos, a[i])
CALL(tanh, a[i]) CALL(pow, a[i], b[i]) CALL(expm1, a[i]) CALL(log10, a[i]) CALL(log1p, a[i])
CALL(tan, a[i]) CALL(asin, a[i]) CALL(acos, a[i]) CALL(atan, a[i]) CALL(atan2, a[i], b[i])
CALL(sinh, a[i]) CALL(cosh, a[i]) CALL(cbrt, a[i]) CALL(hypot, a[i], b[i]) CALL(erf, a[i])
#endif
