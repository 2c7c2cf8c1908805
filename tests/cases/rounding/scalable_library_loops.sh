#!/bin/sh
# A loop over each function that LLVM can widen compiles for scalable vectors, under a constant or a dynamic mode.
set -e
for type in float double; do
  [ $type = float ] && end=f || end=
  for result in $type int long 'unsigned long'; do
    for call in lround llround lrint llrint round roundeven rint nearbyint floor ceil trunc sqrt fabs 'fmin 2' 'fmax 2' 'copysign 2' 'ldexp 2' 'fmod 2'; do
      set -- $call
      echo "void f$((count += 1))($result *restrict y, $type *x, int n) { MODE for (int i = 0; i < n; i++) y[i] = __builtin_$1$end(x[i]${2:+, y[i]}) ; }"
    done
  done
done >a.c
for target in '--target=riscv64-linux-gnu -march=rv64gcv' '--target=aarch64-linux-gnu -march=armv9-a'; do
  tailor-cc $target -O2 -fno-clone -fno-math-errno '-DMODE=_Pragma("STDC FENV_ROUND FE_DOWNWARD")' -c a.c
  tailor-cc $target -O2 -fno-clone -fno-math-errno -DMODE= -frounding-math -c a.c
done

# Nor does it matter that the same function is ordinary beside a directed call, or has no sound vector form.
cat >b.c <<'C'
#define UP _Pragma("STDC FENV_ROUND FE_UPWARD")
#define LOOP(name) void name(double *restrict a, double *restrict b, int *restrict k, int n) { for (int i = 0; i < n; i++)
LOOP(whole) { double x = a[i] * 9; { UP b[i] = __builtin_lrint(x); } a[i] = __builtin_lrint(x); }}
LOOP(power) { double x = a[i]; { UP b[i] = __builtin_powi(x, n); } a[i] = __builtin_powi(x, n); }}
LOOP(parts) { double x = a[i]; a[i] = __builtin_frexp(x, k + i); { UP b[i] = x / 3; } }}
LOOP(canonical) a[i] = __builtin_canonicalize(a[i]); }
C
for target in x86_64 aarch64 riscv64; do
  tailor-cc --target=$target-linux-gnu -O2 -fno-math-errno -c b.c
done
