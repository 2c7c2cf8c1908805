// What MinGW's library computes otherwise than the instructions of a clone: `fma`, and `round` in a
// directed mode. This is all integer arithmetic, and takes its mode and flags from MXCSR.

#include <stdint.h>

#define INLINE [[gnu::always_inline]] static inline

typedef unsigned __int128 wide;

enum { OVERFLOW = 8, UNDERFLOW = 16, INEXACT = 32 };
enum mode { NEAREST, DOWNWARD, UPWARD, TOWARD_ZERO };

// The stored bits of the significand, and the exponent of the least subnormal.
struct format {
  int fraction, least;
  uint64_t infinity, sign;
};

static const struct format FLOAT = {23, -149, 0xffull << 23, 1ull << 31};
static const struct format DOUBLE = {52, -1074, 0x7ffull << 52, 1ull << 63};

// ± digits * 2^exponent. Where digits were lost, the last one is set.
struct number {
  bool is_negative;
  wide digits;
  int exponent;
};

INLINE struct number unpack(struct format format, uint64_t bits) {
  uint64_t magnitude = bits & ~format.sign, field = magnitude >> format.fraction;
  uint64_t raised = field - (field != 0);
  return (struct number){bits & format.sign, magnitude - (raised << format.fraction),
                         format.least + (int)raised};
}

// The exponent just above its first digit.
INLINE int top(struct number x) { return x.exponent + 128 - __builtin_clzg(x.digits); }

INLINE wide over(struct number x, int exponent) {
  int distance = exponent - x.exponent;
  if (distance <= 0)
    return x.digits << -distance;
  return (distance < 128 ? x.digits >> distance : 0) | (__builtin_ctzg(x.digits) < distance);
}

// The number over a power of two, rounded to an integer.
INLINE uint64_t rounded(struct number x, int exponent, enum mode mode) {
  uint64_t quarters = over(x, exponent - 2);
  if (mode == NEAREST)
    return (quarters + 1 + (quarters >> 2 & 1)) >> 2;
  return (quarters + (mode == (x.is_negative ? DOWNWARD : UPWARD) ? 3 : 0)) >> 2;
}

INLINE uint64_t pack(struct format format, struct number x, unsigned status) {
  enum mode mode = status >> 13 & 3;
  int unbounded = top(x) - 1 - format.fraction;
  int exponent = unbounded > format.least ? unbounded : format.least;
  wide magnitude =
      ((wide)(exponent - format.least) << format.fraction) + rounded(x, exponent, mode);
  unsigned flags = over(x, exponent - 2) & 3 ? INEXACT : 0;
  if (flags &&
      unbounded + (int)(rounded(x, unbounded, mode) >> (format.fraction + 1)) < format.least)
    flags |= UNDERFLOW;
  if (magnitude >= format.infinity) {
    flags = OVERFLOW | INEXACT;
    magnitude = format.infinity - (mode != NEAREST && mode != (x.is_negative ? DOWNWARD : UPWARD));
  }
  if (flags & ~status)
    __builtin_ia32_ldmxcsr(status | flags);
  return (uint64_t)magnitude | (x.is_negative ? format.sign : 0);
}

// All three are finite, and the factors are not zero.
INLINE uint64_t fused(struct format format, uint64_t a, uint64_t b, uint64_t c) {
  struct number x = unpack(format, a), y = unpack(format, b), z = unpack(format, c);
  struct number sum = {x.is_negative != y.is_negative,
                       (wide)(uint64_t)x.digits * (uint64_t)y.digits, x.exponent + y.exponent};
  unsigned status = __builtin_ia32_stmxcsr();
  if (z.digits) {
    // The lesser loses digits only if it is too small to cancel more than one.
    int exponent = (top(sum) > top(z) ? top(sum) : top(z)) - 126;
    wide p = over(sum, exponent), q = over(z, exponent);
    wide digits = sum.is_negative == z.is_negative ? p + q : p > q ? p - q : q - p;
    sum = (struct number){p > q ? sum.is_negative : z.is_negative, digits, exponent};
  }
  if (!sum.digits)
    return (status >> 13 & 3) == DOWNWARD ? format.sign : 0;
  return pack(format, sum, status);
}

INLINE uint64_t nearest_away(struct format format, uint64_t bits) {
  uint64_t one = (format.infinity >> 1) & format.infinity, magnitude = bits & ~format.sign;
  int exponent = (int)(magnitude >> format.fraction) - (int)(one >> format.fraction);
  if (exponent < 0)
    return (bits & format.sign) | (exponent == -1 ? one : 0);
  uint64_t unit = exponent < format.fraction ? 1ull << (format.fraction - exponent) : 1;
  return (bits + unit / 2) & -unit;
}

#define FUNCTIONS(type, suffix, integer, format)                                                   \
  type tailor_mingw_fma##suffix(type a, type b, type c) {                                          \
    integer x = __builtin_bit_cast(integer, a), y = __builtin_bit_cast(integer, b);                \
    integer z = __builtin_bit_cast(integer, c), mask = format.sign - 1;                            \
    /* A product with a zero, an infinity or a NaN is exact. */                                    \
    if ((integer)((x & mask) - 1) >= format.infinity - 1 ||                                        \
        (integer)((y & mask) - 1) >= format.infinity - 1)                                          \
      return a * b + c;                                                                            \
    if ((z & mask) >= format.infinity)                                                             \
      return c + c;                                                                                \
    return __builtin_bit_cast(type, (integer)fused(format, x, y, z));                              \
  }                                                                                                \
                                                                                                   \
  type tailor_mingw_round##suffix(type a) {                                                        \
    integer x = __builtin_bit_cast(integer, a);                                                    \
    if ((x & ~format.sign) > format.infinity)                                                      \
      return a + a;                                                                                \
    return __builtin_bit_cast(type, (integer)nearest_away(format, x));                             \
  }

FUNCTIONS(float, f, uint32_t, FLOAT)
FUNCTIONS(double, , uint64_t, DOUBLE)
