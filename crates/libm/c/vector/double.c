// The routines for double. Each computes a sum of two doubles, and a bound on its absolute error
// that also covers the rounding of `low + error`.

#include "lanes.h"

struct pair {
  doubles high, low;
};

INLINE doubles rounded(struct pair y, doubles error, longs *unsure) {
  doubles below = y.high + (y.low - error), above = y.high + (y.low + error);
  *unsure |= below != above;
  return below;
}

// `large` must be the larger, or a multiple of the other's last place.
INLINE struct pair sum(doubles large, doubles small) {
  doubles high = large + small;
  return (struct pair){high, (large - high) + small};
}

// a * b + c, where the product is at most half of c, or c is zero.
INLINE struct pair product_and_sum(doubles a, doubles b, doubles c) {
  doubles high = FMA(a, b, c);
  return (struct pair){high, FMA(a, b, c - high)};
}

INLINE struct pair times(struct pair a, doubles high, doubles low) {
  doubles product = a.high * high;
  return (struct pair){product, FMA(a.low, high, FMA(a.high, low, FMA(a.high, high, -product)))};
}

INLINE struct pair flipped(struct pair y, ulongs sign) {
  return (struct pair){flip(y.high, sign), flip(y.low, sign)};
}

// Two neighbours from each lane's place in a table. Gather instructions are slow on many CPUs.
INLINE struct pair look_up(const double *table, ulongs places) {
  typedef double row __attribute__((vector_size(16), aligned(16)));
#define ROW(lane) (*(const row *)(table + places[lane]))
#define TWO(lane) __builtin_shufflevector(ROW(lane), ROW(lane + 2), 0, 1, 2, 3)
#define FOUR(lane) __builtin_shufflevector(TWO(lane), TWO(lane + 4), 0, 1, 2, 3, 4, 5, 6, 7)
#if LANES == 2
#define COLUMN(i) __builtin_shufflevector(ROW(0), ROW(1), i, i + 2)
#elif LANES == 4
#define COLUMN(i) __builtin_shufflevector(TWO(0), TWO(1), i, i + 4, i + 2, i + 6)
#else
#define COLUMN(i)                                                                                  \
  __builtin_shufflevector(FOUR(0), FOUR(1), i, i + 8, i + 2, i + 10, i + 4, i + 12, i + 6, i + 14)
#endif
  return (struct pair){COLUMN(0), COLUMN(1)};
}

// 2^(steps / 128) * e^rest is the pair, which lies between 0.99 and 2, with `shift` added to its
// exponent.
struct power {
  struct pair y;
  ulongs shift;
};

// With |rest| < 2^-8.5, the tail is below 2^-18. It is off by 2^-68.1 after four roundings, and by
// 2^-75 for its polynomial; the table's entry doubles that. The rest adds 2^-68.6, and the sum is
// below this.
static const double POWER_ERROR = 0x1p-66;

INLINE struct power power(doubles steps, struct pair rest) {
  ulongs bits = low_bits(steps);
  struct pair entry = look_up(POWERS[0], (bits & 127) * 2);
  doubles r = rest.high + rest.low, tail = FMA(r * r, POLYNOMIAL(r, EXP_TAIL), rest.low);
  struct pair y = product_and_sum(entry.high, rest.high, entry.high);
  y.low = FMA(entry.high, tail, FMA(entry.low, r, entry.low) + y.low);
  return (struct power){y, (bits & ~127ul) << 45};
}

// e^(high + low). The first step of the reduction is exact, and the second is off by 2^-94.
INLINE struct power e_to(doubles high, doubles low) {
  doubles steps = ROUND(high * (128 * LOG2_E[0]));
  return power(steps,
               (struct pair){FMA(steps, -LN_2[0] / 128, high), FMA(steps, -LN_2[1] / 128, low)});
}

INLINE doubles scaled(struct power p, doubles error, longs *unsure) {
  return AS(doubles, AS(ulongs, rounded(p.y, error, unsure)) + p.shift);
}

INLINE doubles exp_lanes(doubles x, longs *unsure) {
  *unsure |= ~(ABS(x) < 708);
  return scaled(e_to(x, -0.0), POWER_ERROR, unsure);
}

INLINE doubles exp2_lanes(doubles x, longs *unsure) {
  *unsure |= ~(ABS(x) < 1021);
  doubles steps = ROUND(x * 128), rest = FMA(steps, -1.0 / 128, x), high = rest * LN_2[0];
  struct pair product = {high, FMA(rest, LN_2[1], FMA(rest, LN_2[0], -high))};
  return scaled(power(steps, product), POWER_ERROR, unsure);
}

struct logarithm {
  struct pair y;
  doubles error;
};

INLINE longs is_not_positive_normal(doubles x) {
  return AS(ulongs, x) - (1ul << 52) >= 0x7feul << 52;
}

// x is 2^exponent * (1 + z) / factor. The table's factors are so short that z is exact, and so is
// the sum of the leading parts of their logarithms. The term in z^3 has five roundings, 2^-51.3 z^3
// in all, and its polynomial is off by 2^-51. All else is off by 2^-84 of the result.
INLINE struct logarithm logarithm(doubles x) {
  ulongs shifted = AS(ulongs, x) + ((1024ul << 52) - LOG_START), row = (shifted >> 45 & 127) * 4;
  doubles exponent = AS(doubles, shifted >> 52 | AS(uint64_t, 0x1p52)) - (0x1p52 + 1024);
  doubles rest = AS(doubles, (shifted & ((1ul << 52) - 1)) + LOG_START);
  struct pair entry = look_up(LOGARITHMS[0], row), tail = look_up(LOGARITHMS[0] + 2, row);
  doubles z = FMA(rest, entry.high, -1), cube = z * z * z;
  struct pair linear = sum(FMA(exponent, LN_2_SHORT[0], entry.low), z);
  struct pair y = product_and_sum(z * -0.5, z, linear.high);
  doubles small = FMA(exponent, LN_2_SHORT[1], tail.high) + linear.low + y.low;
  y.low = FMA(cube, POLYNOMIAL(z, LOG_TAIL), small);
  return (struct logarithm){y, FMA(ABS(cube), 0x1p-50, ABS(y.high) * 0x1p-80)};
}

INLINE doubles log_lanes(doubles x, longs *unsure) {
  *unsure |= is_not_positive_normal(x);
  struct logarithm l = logarithm(x);
  doubles result = rounded(l.y, l.error, unsure);
  return x == 1 ? 0 : result;
}

// The factor is 1.45, and the product adds a quarter to the error.
INLINE doubles log2_lanes(doubles x, longs *unsure) {
  *unsure |= is_not_positive_normal(x);
  struct logarithm l = logarithm(x);
  doubles result = rounded(times(l.y, LOG2_E[0], LOG2_E[1]), l.error * 2, unsure);
  return x == 1 ? 0 : result;
}

// sin(x + offset * pi / 128), as S + C r + r^2 (S cosine(r^2) + C r sine(r^2)) with |r| <= pi /
// 256. Both S and r are at most twice the result. Rounding the last term costs 7.2 u r^2 of the
// result, and its polynomials 2^-55 r^2. The reduction is off by 2^-104 x. The last addend keeps an
// underflow from being missed.
INLINE doubles wave(doubles x, unsigned offset, longs *unsure) {
  *unsure |= ~(ABS(x) < 0x1p24);
  doubles steps = ROUND(x * (128 / PI[0]));
  ulongs row = ((low_bits(steps) + offset) & 255) * 4;
  struct pair s = look_up(WAVES[0], row), c = look_up(WAVES[0] + 2, row);
  struct pair r = product_and_sum(steps, -PI[1] / 128, FMA(steps, -PI[0] / 128, x));
  doubles square = r.high * r.high;
  doubles curve =
      FMA(s.high, POLYNOMIAL(square, COSINE_TAIL), c.high * r.high * POLYNOMIAL(square, SINE_TAIL));
  struct pair y = product_and_sum(c.high, r.high, s.high);
  doubles small = FMA(FMA(s.high, -r.high, c.high), r.low, FMA(c.low, r.high, s.low) + y.low);
  y.low = FMA(square, curve, small);
  doubles error = FMA(ABS(y.high), FMA(square, 0x1p-49, 0x1p-98), FMA(ABS(x), 0x1p-100, 0x1p-1000));
  return rounded(y, error, unsure);
}

// For a function that keeps a zero, with its sign.
INLINE doubles keeping_zero(doubles x, doubles result, longs *unsure) {
  *unsure &= x != 0;
  return x == 0 ? x : result;
}

INLINE doubles sin_lanes(doubles x, longs *unsure) {
  return keeping_zero(x, wave(x, 0, unsure), unsure);
}

INLINE doubles cos_lanes(doubles x, longs *unsure) { return wave(x, 64, unsure); }

// With d = e^-2|x|, this is (1 - d) / (1 + d), which has at most twice the error of d, and 2^-98
// for the division. Near zero a series is closer: its tail has five roundings, and a polynomial
// that is off by 2^-53.
INLINE doubles tanh_lanes(doubles x, longs *unsure) {
  doubles size = ABS(x);
  *unsure |= ~(size < __builtin_inf());
  struct power p = e_to((size > 22 ? 22 : size) * -2, -0.0);
  doubles scale = AS(doubles, AS(uint64_t, 1.0) + p.shift);
  struct pair d = sum(p.y.high * scale, p.y.low * scale);
  struct pair above = sum(1, -d.high), below = sum(1, d.high);
  doubles inverse = 1 / below.high, high = above.high * inverse;
  doubles rest = FMA(-high, below.high, above.high) + (above.low - d.low);
  doubles low = FMA(-high, below.low + d.low, rest) * inverse;

  longs is_small = size < 0x1p-5;
  doubles square = size * size, tail = square * size * POLYNOMIAL(square, TANH_TAIL);
  struct pair y = {is_small ? size : high, is_small ? tail : low};
  doubles error = is_small ? FMA(tail, -0x1p-49, 0x1p-1000) : FMA(scale, 2 * POWER_ERROR, 0x1p-96);
  return keeping_zero(x, rounded(flipped(y, AS(ulongs, x) & 1ul << 63), error, unsure), unsure);
}

// The logarithm's error times y is the power's relative error, and its pair is below 2.
INLINE doubles pow_lanes(doubles x, doubles y, longs *unsure) {
  struct logarithm l = logarithm(ABS(x));
  struct pair t = sum(l.y.high, l.y.low);
  doubles high = t.high * y;
  struct power p = e_to(high, FMA(t.low, y, FMA(t.high, y, -high)));

  longs is_negative = AS(longs, x) < 0, vanishes = (x == 0) & (y > 0);
  ulongs sign = AS(ulongs, x) & AS(ulongs, ROUND(y * 0.5) != y * 0.5) & 1ul << 63;
  p.y = flipped(p.y, sign);
  doubles result = scaled(p, FMA(l.error, ABS(y) * 2.1, POWER_ERROR), unsure);
  *unsure = (*unsure | is_not_positive_normal(ABS(x)) | ~(ABS(high) < 708)) & ~vanishes;
  *unsure |= is_negative & (ROUND(y) != y);
  return vanishes ? AS(doubles, sign) : result;
}

ROUTINE(double, doubles, longs)
