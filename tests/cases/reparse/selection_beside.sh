#!/bin/sh
# In a file that tests a feature, loops get the clones that no parse gives them, and those contract.
set -e
cat >a.c <<'C'
#ifdef __AVX512F__
#define STEP 2
#else
#define STEP 1
#endif
void axpy(float *restrict y, const float *x, float a, int n) { for (int i = 0; i < n; i++) y[i] += a * x[i]; }
void scale(int *y, int n) { for (int i = 0; i < n; i++) y[i] = y[i] * y[i] + STEP; }
C
tailor-cc -O2 -fclone-reparse -c a.c
llvm-objdump-22 -d --disassemble-symbols=axpy.loop1.x86_64_v3 a.o | grep -q vfmadd
if llvm-objdump-22 -dr --disassemble-symbols=axpy a.o | grep -q fma; then exit 1; fi
llvm-nm-22 -j a.o | grep ^scale | tr '\n' ' ' >names
[ "$(cat names)" = 'scale scale.default scale.default.loop1.x86_64_v3 scale.x86_64_v4 scale.x86_64_v4.loop1.x86_64_v4x ' ]
tailor inspect --check a.o
