#!/bin/sh
# Loops call the vector routines, and those give what the scalar functions do, in every mode.
set -e
build() { tailor-cc -std=c23 -O2 -frounding-math -fcorrect-libm "$@" "$(dirname "$0")/inputs/sweep.c" -lm; }
build
test "$(nm a.out | grep -c ' __tailor_fused_libm_[a-z0-9]*_\(4\|8\|16\)_')" = 32
for level in $(tailor cpu --levels | tail -n +3); do TAILOR_CPU=$level ./a.out 100000; done
build --target=aarch64-linux-gnu -static
test "$(llvm-nm a.out | grep -c ' __tailor_libm_[a-z0-9]*_[24]_')" = 16
qemu-aarch64 ./a.out 10000

# Where flags count, a loop calls the scalar function, and an exact result raises nothing.
cat >strict.c <<'C'
#include <fenv.h>
#include <math.h>
__attribute__((noinline)) void cubes(double *all, int n) { for (int i = 0; i < n; i++) all[i] = pow(all[i], 3); }
int main(void) {
  double all[64];
  for (int i = 0; i < 64; i++) all[i] = i;
  feclearexcept(FE_ALL_EXCEPT);
  cubes(all, 64);
  return fetestexcept(FE_ALL_EXCEPT) || all[63] != 63 * 63 * 63;
}
C
tailor-cc -O2 -ffp-model=strict -fcorrect-libm strict.c -lm
for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out; done
! nm a.out | grep 'libm_pow_[248]_' || exit 1

sed -i '2a #pragma STDC FENV_ROUND FE_TONEARESTFROMZERO' strict.c
tailor-cc -O2 -fcorrect-libm -c strict.c 2>said && exit 1
grep -q "strict.c:4:.*'pow' cannot be called under FE_TONEARESTFROMZERO" said
