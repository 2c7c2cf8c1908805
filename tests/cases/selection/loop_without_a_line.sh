#!/bin/sh
# A loop whose branch has lost its line, as in an inlined coroutine, calls its clone with valid debug info.
set -e
echo 'void mark(short *restrict a, short *b, int n) { for (int i = 0; i < n; i++) if (b[i] > 0) a[i] = 1; }' > a.c
clang-22 -O1 -g -S -emit-llvm a.c -o - | sed '/^  br /s/, !dbg ![0-9]*//' > a.ll
TAILOR_VERIFY_EACH=1 tailor-cc -O2 -g -S a.ll -o a.s
grep -q '^mark.loop1.x86_64_v4' a.s
