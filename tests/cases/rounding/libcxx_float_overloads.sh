#!/bin/sh
# libc++'s float overloads of <cmath> follow the pragma.
set -e
flags=-stdlib=libc++
cat > a.cpp <<'C'
#include <cmath>
volatile float three = 3, quarter = 0.25f;
#pragma STDC FENV_ROUND FE_UPWARD
int main() { return std::sqrt(three) != 0x1.bb67bp0f || std::rint(quarter) != 1; }
C
tailor-c++ $flags -O2 -c a.cpp && tailor-cc a.o -lm && ./a.out
