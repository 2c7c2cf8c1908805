// The routines for float. Each computes in double, with a relative error below 2^-36.

#include "lanes.h"

INLINE floats rounded(doubles y, ints *unsure) {
  floats inner = CONVERT(floats, y * (1 - 0x1p-36)), outer = CONVERT(floats, y * (1 + 0x1p-36));
  *unsure |= inner != outer;
  return inner;
}

INLINE doubles widened(floats x) { return CONVERT(doubles, x); }

// 2^t is scale * (1 + fraction * slope), for |t| < 1000. The slope's relative error is below 2^-37.
struct power {
  doubles scale, fraction, slope;
};

INLINE struct power power_of_two(doubles t) {
  doubles whole = ROUND(t), fraction = t - whole;
  return (struct power){AS(doubles, AS(ulongs, whole + (0x1.8p52 + 1023)) << 52), fraction,
                        POLYNOMIAL(fraction, EXP2_SLOPE)};
}

// The slope's share is at most 0.42, so the error is below 2^-38.
INLINE doubles two_to(doubles t) {
  struct power p = power_of_two(t);
  return FMA(p.fraction, p.slope, 1) * p.scale;
}

// The product adds an error of 290 u at most. Below the bound, all round as it does but minus
// infinity.
INLINE floats exponential(floats x, double log2_of_base, ints *unsure) {
  *unsure |= ~(x < 200);
  floats result = rounded(two_to(widened(x < -200 ? -200 : x) * log2_of_base), unsure);
  return x == -__builtin_inff() ? 0 : result;
}

INLINE floats expf_lanes(floats x, ints *unsure) { return exponential(x, LOG2_E[0], unsure); }

INLINE floats exp2f_lanes(floats x, ints *unsure) { return exponential(x, 1, unsure); }

// x is 2^exponent * (1 + ratio) / (1 - ratio), with |ratio| < 0.1716.
struct split {
  doubles exponent, ratio;
};

INLINE struct split split(floats x) {
  uints shifted = AS(uints, x) - AS(uint32_t, 0x1.6a09e6p-1f);
  doubles rest = widened(AS(floats, AS(uints, x) - (shifted & 0xff800000)));
  return (struct split){CONVERT(doubles, AS(ints, shifted) >> 23), (rest - 1) / (rest + 1)};
}

INLINE ints is_not_positive_normal(floats x) { return AS(uints, x) - 0x00800000 >= 0x7f000000; }

// The polynomial's error is below 2^-37, and its term is no larger than the sum.
INLINE floats logarithm(floats x, double log_of_two, ints *unsure) {
  *unsure |= is_not_positive_normal(x);
  struct split s = split(x);
  doubles log2 = FMA(s.ratio, POLYNOMIAL(s.ratio * s.ratio, LOG2_SHORT), s.exponent);
  floats result = rounded(log2 * log_of_two, unsure);
  return x == 1 ? 0 : result;
}

INLINE floats logf_lanes(floats x, ints *unsure) { return logarithm(x, LN_2[0], unsure); }

INLINE floats log2f_lanes(floats x, ints *unsure) { return logarithm(x, 1, unsure); }

// sin(x - turns * pi), negated if `parity` is odd. The first step of the reduction is exact
// wherever it cancels, and the second is off by 2^-80, where no float comes closer than 2^-30 to a
// zero. The polynomial's error is below 2^-40.
INLINE floats wave(floats x, doubles turns, doubles parity, ints *unsure) {
  *unsure |= ~(ABS(x) < 0x1p28f);
  doubles rest = FMA(turns, -PI[1], FMA(turns, -PI[0], widened(x)));
  return rounded(flip(rest, low_bits(parity) << 63) * POLYNOMIAL(rest * rest, SINE), unsure);
}

INLINE floats sinf_lanes(floats x, ints *unsure) {
  doubles turns = ROUND(widened(x) * (1 / PI[0]));
  floats result = wave(x, turns, turns, unsure);
  return x == 0 ? x : result;
}

INLINE floats cosf_lanes(floats x, ints *unsure) {
  doubles next = ROUND(FMA(widened(x), 1 / PI[0], 0.5));
  return wave(x, next - 0.5, next, unsure);
}

// With g = e^2x - 1, this is g / (g + 2), which has at most 1.7 times the slope's error.
// Past the bounds, all round as those do, or are left undecided.
INLINE floats tanhf_lanes(floats x, ints *unsure) {
  floats bounded = x < -20 ? -20 : x;
  struct power p = power_of_two(widened(bounded > 20 ? 20 : bounded) * (2 * LOG2_E[0]));
  doubles growth = FMA(p.fraction * p.slope, p.scale, p.scale - 1);
  floats result = rounded(growth / (growth + 2), unsure);
  return x == 0 ? x : result;
}

// The logarithm's error is below 2^-48, which an exponent of up to 200 makes 2^-40.
INLINE floats powf_lanes(floats x, floats y, ints *unsure) {
  ints vanishes = (x == 0) & (y > 0), is_negative = AS(ints, x) < 0;
  *unsure |= (is_not_positive_normal(ABS(x)) & ~vanishes) | ~(ABS(y) < __builtin_inff()) |
             (is_negative & (ROUND(y) != y));
  struct split s = split(ABS(x));
  doubles t = widened(y) * FMA(s.ratio, POLYNOMIAL(s.ratio * s.ratio, LOG2_LONG), s.exponent);
  t = t < -200 ? -200 : t;
  floats sign = (is_negative & (ROUND(y * 0.5f) != y * 0.5f)) ? (floats)-1 : 1;
  return rounded(two_to(t > 200 ? 200 : t) * widened(vanishes ? sign * 0 : sign), unsure);
}

ROUTINE(float, floats, ints)
