#!/bin/sh
# Where every return must go through a thunk, so do those of the CPU detection.
set -e
echo 'void square(int *v, int n) { for (int i = 0; i < n; i++) v[i] *= v[i]; }' > a.c
tailor-cc -O2 -mfunction-return=thunk-extern -S a.c
grep -q '^__tailor_detect' a.s
grep -q __x86_return_thunk a.s
test "$(grep -cw retq a.s)" = 0
