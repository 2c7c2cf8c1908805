#!/bin/sh
# Without the flag, a remark names the loops that it would vectorize. With it, they do.
set -e
cat >a.c <<'C'
float dot(const float *a, const float *b, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i] * b[i]; return s; }
void in_memory(float *restrict s, const float *a, int n) { for (int i = 0; i < n; i++) *s += a[i]; }
void running(float *a, int n) { float s = 0; for (int i = 0; i < n; i++) a[i] = s += a[i]; }
C
tailor-cc -O2 -Rpass-missed=tailor -c a.c 2>said
grep -q "a.c:1:.*'dot' would vectorize with -fvector-sums" said
test "$(grep -c 'remark.*-fvector-sums' said)" = 1
tailor-cc -O2 -fvector-sums -Rpass-missed=tailor -S a.c 2>said
! grep vector-sums said || exit 1
grep -q 'vaddps.*zmm' a.s
! grep vfmadd a.s || exit 1
