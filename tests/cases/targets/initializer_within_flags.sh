#!/bin/sh
# An initializer whose intrinsic the command line allows gets nothing of a pragma's target.
set -e
cat > a.cpp <<'C'
#include <immintrin.h>
extern __m128 given;
__m128 rounded = _mm_round_ps(given, 1);
#pragma GCC target("avx2")
int other(int x) { return x; }
C
tailor-c++ -O2 -msse4.1 -S a.cpp 2> said
[ ! -s said ]
grep -w roundps a.s
