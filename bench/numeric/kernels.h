#pragma once

// Each kernel is there for float and for double, and takes two arrays of numbers between the bounds.
#define SUMS(X)                                                                                    \
  X(total, -1, 1) X(dot, -1, 1) X(distance, -1, 1) X(positive_part, -1, 1) X(moments, -1, 1)       \
  X(update_and_norm, -1, 1) X(matrix_vector, -1, 1)

#define MATH(X)                                                                                    \
  X(sigmoid, -8, 8) X(entropy, 0, 1) X(waves, -30, 30) X(gamma_curve, 0, 1) X(activation, -3, 3)   \
  X(decibels, 0, 99) X(octaves, -4, 4) X(softplus, -8, 8)

// One call each.
#define CALLS(X)                                                                                   \
  X(call_exp, -20, 20) X(call_exp2, -20, 20) X(call_log, 0, 100) X(call_log2, 0, 100)              \
  X(call_sin, -10, 10) X(call_cos, -10, 10) X(call_tanh, -4, 4) X(call_pow, 0, 10)

#define OTHER_CALLS(X)                                                                             \
  X(call_expm1, -3, 3) X(call_log10, 0, 100) X(call_log1p, 0, 3) X(call_tan, -10, 10)              \
  X(call_asin, -1, 1) X(call_acos, -1, 1) X(call_atan, -5, 5) X(call_atan2, -5, 5)                 \
  X(call_sinh, -5, 5) X(call_cosh, -5, 5) X(call_cbrt, -99, 99) X(call_hypot, -9, 9) X(call_erf, -3, 3)
