#!/bin/sh
# On 32-bit x86 without SSE2 in the baseline, a target pragma may stand before the intrinsics header.
set -e
for pair in sse4.1:smmintrin avx2:immintrin; do
    cat > a.c <<C
#pragma GCC push_options
#pragma GCC target("${pair%:*}")
#include <${pair#*:}.h>
int lower(int a, int b) { return _mm_cvtsi128_si32(_mm_min_epi32(_mm_set1_epi32(a), _mm_set1_epi32(b))); }
#pragma GCC pop_options
int main(int count, char **arguments) { return lower(count, 5) != 1; }
C
    tailor-cc --target=i686-linux-gnu -O2 -static a.c -o a
    qemu-i386 -cpu max ./a
done
