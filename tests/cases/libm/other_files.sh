#!/bin/sh
# A file's results do not depend on the flags of the files that it is linked with, or on their order.
set -e
cat >shared.h <<'C'
#include <cerrno>
#include <cmath>
#include <numeric>
inline double direct(int x) { return std::cbrt(x); }
inline double root(int x) {
  double (*ways[])(int) = {direct, direct};
  return ways[x % 2](x);
}
C
cat >other.cpp <<'C'
#include "shared.h"
double (*others)(double) = exp;
double other(const float *a) { return root(1) + std::accumulate(a, a + 2, 0.0f); }
C
cat >main.cpp <<'C'
#include "shared.h"
double (*volatile own)(double) = exp;
int main() {
  float terms[64] = {0x1p24f};
  for (int i = 1; i < 64; i++) terms[i] = 1;
  const float *a = terms;
  return root(27) != 3 || std::accumulate(a, a + 64, 0.0f) == 0x1p24f || (own(800), errno != ERANGE);
}
C
tailor-c++ -O0 -fcorrect-libm -fvector-sums -c main.cpp
for flags in -O0 '-O2 -fcorrect-libm -fno-math-errno' '-O2 -fcorrect-libm -march=x86-64-v3'; do
  tailor-c++ $flags -c other.cpp
  tailor-c++ other.o main.o
  qemu-x86_64 -cpu qemu64 ./a.out
done
mold -r main.o -o whole.o
tailor-c++ whole.o
./a.out
