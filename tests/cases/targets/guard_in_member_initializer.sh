#!/bin/sh
# An intrinsic that is a member's whole initializer is checked against each clone, like any other.
set -e
for member in 'unsigned x; __attribute__((clone)) S(int a) : x(_pdep_u32(a, 5)) {}' \
    'int a = 1; unsigned x = _pdep_u32(a, 5); __attribute__((clone)) S(int) {}'; do
    printf '#include <immintrin.h>\nstruct S { %s };\nint f(int a) { return S(a).x; }\n' "$member" > a.cpp
    if tailor-c++ -O2 -c a.cpp 2> said; then exit 1; fi
    grep "'_pdep_u32' at a.cpp:2:.*needs 'bmi2'" said
done
