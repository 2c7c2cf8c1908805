// x*1, x*-1, x-0, x/1 and float->double->float turn a signaling NaN into a quiet one when sNaN support is asked for.
// FLAGS: -O0 -fsignaling-nans -lm
// FLAGS: -O2 -fsignaling-nans -lm
#include "inputs/check.h"
#define OP(name, e)                                                                                \
  __attribute__((noinline)) float name(float x) { return e; }
OP(times_one, x * 1.0f)
OP(times_minus_one, x * -1.0f)
OP(minus_zero, x - 0.0f)
OP(over_one, x / 1.0f) OP(round_trip, (float)(double)x) static int quiet(float f) {
  unsigned u;
  memcpy(&u, &f, 4);
  return (u & 0x7fc00000) == 0x7fc00000;
}
int main(void) {
  volatile unsigned bits = 0x7fa00005;
  unsigned u = bits;
  float s;
  memcpy(&s, &u, 4);
  MUST(quiet(times_one(s)));
  MUST(quiet(times_minus_one(s)));
  MUST(quiet(minus_zero(s)));
  MUST(quiet(over_one(s)));
  MUST(quiet(round_trip(s)));
  return bad;
}
