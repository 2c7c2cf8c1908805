#!/bin/sh
# Ordinary __bf16 arithmetic between directed operations compiles, and rounds to nearest.
set -e
cat > a.c <<'E'
#include <tailor/rounding.h>
#define LOOP(name, value)                                                               \
  void name(long n, double *restrict x, __bf16 *restrict a, const long *k) {            \
    for (long i = 0; i < n; i++) {                                                      \
      double third = tailor_div_down(x[i], 3.0);                                        \
      a[i] = value;                                                                     \
      x[i] = tailor_mul_down(third, (double)a[i]);                                      \
    }                                                                                   \
  }
LOOP(product, a[i] * a[i])
LOOP(from_whole, k[i])
LOOP(from_double, third)
LOOP(compared, a[i] < 2 ? a[i] : 2)
E
for target in x86_64 aarch64 riscv64; do
  tailor-cc --target=$target-linux-gnu -O1 -c a.c
  tailor-cc --target=$target-linux-gnu -O2 -c a.c
done
tailor-cc -O2 -frounding-math -c a.c
cat > main.c <<'E'
#include "a.c"
int main(int count, char **arguments) {
  double x = 1;
  __bf16 a;
  from_double(count, &x, &a, 0);
  return (float)a != 0x1.56p-2f;
}
E
tailor-cc -O2 --rtlib=compiler-rt main.c -o main
./main
