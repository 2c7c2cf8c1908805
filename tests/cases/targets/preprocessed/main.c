// The pragmas survive -E, also from _Pragma in the middle of a line, and -save-temps.
// FLAGS: -O2
// CPUS: Nehalem Haswell
// BUILD: $CC -O2 -E main.c -o $T/first.i; cp main.c $T; cd $T; $CC -O2 -Werror -save-temps main.c -o kept; ./kept; $CC -O2 -Werror first.i -o a.out
#define UNDER(pragma, ...) _Pragma("GCC push_options") _Pragma(#pragma) __VA_ARGS__ _Pragma("GCC pop_options")
#pragma GCC option(push)
#pragma GCC target "bmi2", "av" "x2"
#include <immintrin.h>
#if defined __BMI2__ && defined __AVX__
int gathered(unsigned x) { return _pext_u32(x, 0xff00); }
#endif
#pragma GCC option(pop)
UNDER(GCC target("popcnt"), int ones(unsigned x) { return _mm_popcnt_u32(x); })
UNDER(GCC optimize("wrapv"), __attribute__((noinline)) int at_limit(int x) { return x + 1 < x; })
volatile int top = __INT_MAX__;
int main(void) {
  return ones(top) != 31 || !at_limit(top) || (__builtin_cpu_supports("bmi2") && gathered(0x1234) != 0x12);
}
