// The pragmas' options and their stack carry over from a precompiled header.
// FLAGS: -O2
// CPUS: Nehalem Haswell
// BUILD: $CC -O2 -Werror -xc++-header prefix.h -o $T/prefix.pch; $CC -O2 -Werror -include-pch $T/prefix.pch main.cpp -o $T/a.out
#ifndef __AVX2__
#error the header's pragma still holds
#endif
__attribute__((noinline)) static Wrapped doubled(Wrapped x) { return {_mm256_add_epi32(x.lanes, x.lanes)}; }
int twice(int x) { return _mm256_extract_epi32(doubled({_mm256_set1_epi32(lane<5>(x))}).lanes, 6); }
#pragma GCC pop_options
#ifdef __AVX2__
#error the header's push was saved
#endif
volatile int top = __INT_MAX__;
int main() { return !at_limit<int>(top) || (__builtin_cpu_supports("avx2") && twice(-4) != 8); }
