// What the vector routines share. Each build defines one: FUNCTION, of OPERANDS operands, for LANES
// lanes.
//
// A routine computes in more precision than its type, with a bound on the error. If both ends of
// that interval round to one number, it is the result. Every other lane goes to the scalar
// function.
//
// The bounds hold in all four modes: they take u = 2^-52 for the relative error of an operation.
// ../../tables.py measures each polynomial's own error, and fails if that is above what is stated
// here.
#pragma once

#include <stdint.h>

#include "tables.h"

#define INLINE [[gnu::always_inline, maybe_unused]] static inline
#define VECTOR(scalar) scalar __attribute__((ext_vector_type(LANES)))

typedef VECTOR(double) doubles;
typedef VECTOR(int64_t) longs;
typedef VECTOR(uint64_t) ulongs;
typedef VECTOR(float) floats;
typedef VECTOR(int32_t) ints;
typedef VECTOR(uint32_t) uints;

#define AS(type, value) __builtin_bit_cast(type, value)
#define CONVERT(type, value) __builtin_convertvector(value, type)
#define FMA(a, b, c) __builtin_elementwise_fma((doubles)(a), (doubles)(b), (doubles)(c))
#define ABS __builtin_elementwise_abs
#define ROUND __builtin_elementwise_roundeven
#define POLYNOMIAL(x, coefficients)                                                                \
  polynomial(x, coefficients, sizeof coefficients / sizeof(double))

INLINE doubles polynomial(doubles x, const double *coefficients, int count) {
  doubles sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; i--)
    sum = FMA(sum, x, coefficients[i]);
  return sum;
}

// An integer below 2^51 in two's complement, under other bits from the 51st on.
INLINE ulongs low_bits(doubles integer) { return AS(ulongs, integer + 0x1.8p52); }

INLINE doubles flip(doubles x, ulongs sign) { return AS(doubles, AS(ulongs, x) ^ sign); }

INLINE unsigned lane_bits(VECTOR(bool) lanes) {
  uint16_t bits = 0;
  __builtin_memcpy(&bits, &lanes, sizeof lanes);
  return bits & ((1u << LANES) - 1);
}

#if OPERANDS == 1
#define EACH(first, second) first
#else
#define EACH(first, second) first, second
#endif
#define JOIN(a, b) JOIN_NOW(a, b)
#define JOIN_NOW(a, b) a##b

// Defines the routine, given the function FUNCTION_lanes.
#define ROUTINE(scalar, numbers, mask)                                                             \
  scalar JOIN(cr_, FUNCTION)(EACH(scalar, scalar));                                                \
                                                                                                   \
  [[gnu::noinline]] static numbers mend(EACH(numbers x, numbers y), numbers result, mask unsure) { \
    for (unsigned left = lane_bits(CONVERT(VECTOR(bool), unsure)); left; left &= left - 1) {       \
      int lane = __builtin_ctz(left);                                                              \
      result[lane] = JOIN(cr_, FUNCTION)(EACH(x[lane], y[lane]));                                  \
    }                                                                                              \
    return result;                                                                                 \
  }                                                                                                \
                                                                                                   \
  numbers tailor_lanes(EACH(numbers x, numbers y)) {                                               \
    mask unsure = 0;                                                                               \
    numbers result = JOIN(FUNCTION, _lanes)(EACH(x, y), &unsure);                                  \
    bool is_any = __builtin_reduce_or(unsure);                                                     \
    return __builtin_expect(is_any, 0) ? mend(EACH(x, y), result, unsure) : result;                \
  }
