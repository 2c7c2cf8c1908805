#pragma once

#include <stdint.h>

// Each kernel: its name, and the types of its output and of its two inputs.
#define KERNELS(X)                                                                                 \
  X(int_multiply_add, uint32_t, uint32_t)                                                          \
  X(int_max, int32_t, int32_t)                                                                     \
  X(int_divide_by_constant, uint32_t, uint32_t)                                                    \
  X(short_dot, int32_t, int16_t)                                                                   \
  X(float_axpy, float, float)                                                                      \
  X(float_polynomial, float, float)                                                                \
  X(double_stencil, double, double)                                                                \
  X(byte_distance, uint32_t, uint8_t)                                                              \
  X(byte_blend, uint8_t, uint8_t)                                                                  \
  X(byte_to_upper, uint8_t, uint8_t)                                                               \
  X(popcount, uint64_t, uint64_t)                                                                  \
  X(leading_zeros, uint32_t, uint32_t)                                                             \
  X(float_floor, float, float)                                                                     \
  X(double_to_int64, int64_t, double)                                                              \
  X(variable_shift, uint32_t, uint32_t)                                                            \
  X(multiply_64, uint64_t, uint64_t)

#define DECLARE(name, Out, In) void name(Out *out, const In *a, const In *b, int n);
