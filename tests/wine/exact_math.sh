#!/bin/sh
# The baseline's fma and round give what the instructions do, and every correct function gives MPFR's result.
set -e
cc='tailor-cc --target=x86_64-w64-mingw32 -std=gnu23 -O2 -frounding-math'
cat >fused.c <<'C'
#include <fenv.h>
#include <math.h>
#include <stdio.h>
#pragma STDC FENV_ACCESS ON
static unsigned long long seed = 1, sum;
static unsigned long long next(void) { return seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17; }
#define TRY(T, BITS, f) \
  static T some_##T(void) { \
    BITS bits = next(), k = next() >> 8 & 0xffff, width = 8 * sizeof bits, high = (BITS)1 << (width - 2); \
    BITS kinds[] = {bits, bits >> k / 5 % width, bits & -(high >> k / 5 % width), (bits | (high - high / 16)) & ~high, bits | (high * 2 - high / 32)}; \
    return __builtin_bit_cast(T, kinds[k % 5]); \
  } \
  [[gnu::clone, gnu::noinline]] static void try_##T(T a, T b, T c) { \
    feclearexcept(FE_ALL_EXCEPT); \
    volatile T result = fma##f(a, b, c); \
    int flags = !fetestexcept(FE_INEXACT) + 2 * !fetestexcept(FE_UNDERFLOW) + 4 * !fetestexcept(FE_OVERFLOW); \
    if (result == result) sum = sum * 31 + __builtin_bit_cast(BITS, (T)result) + flags; \
    if (a == a) sum = sum * 31 + __builtin_bit_cast(BITS, round##f(a)); \
  }
TRY(float, unsigned, f)
TRY(double, unsigned long long, )
int main(void) {
  for (int i = 0; i < 60000; i++) {
    fesetround((int[]){FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[i % 4]);
    float a = some_float(), b = some_float();
    double x = some_double(), y = some_double();
    try_float(a, b, i % 3 ? some_float() : -a * b), try_double(x, y, i % 3 ? some_double() : -x * y);
  }
  printf("%llx", sum);
}
C
$cc fused.c -o fused.exe
# Linux's library is exact, and so are the instructions.
clang -std=gnu23 -O2 -frounding-math -w fused.c -lm -o fused
expected=$(./fused)
for level in $(tailor cpu --levels); do test "$(TAILOR_CPU=$level wine fused.exe)" = "$expected"; done

inputs=$(dirname "$0")/../cases/libm/inputs
clang -O1 -w -DROWS=333 "$inputs/oracle.c" -lmpfr -o oracle
./oracle >rows
# MinGW's <math.h> lacks these.
printf '#pragma GCC system_header\ndouble exp10(double); float exp10f(float);' >absent.h
echo '#include <fcntl.h>
#include <io.h>
[[gnu::constructor]] static void binary(void) { _setmode(0, _O_BINARY); }' >binary.c
for linker in bfd lld; do
  env -u TAILOR_VERIFY_EACH $cc -w -include absent.h -fcorrect-libm -DROWS=333 -fuse-ld=$linker "$inputs/check.c" binary.c
  for level in $(tailor cpu --levels); do TAILOR_CPU=$level wine a.exe <rows; done
  tailor inspect --check a.exe
done
