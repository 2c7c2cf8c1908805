#!/bin/sh
# On a 32-bit CPU, queries and clones need no 64-bit mode.
set -e
cat >a.c <<'E'
__attribute__((target_clones("ssse3", "default"))) int cloned(void) { return __builtin_cpu_supports("ssse3"); }
int main(void) { return !(cloned() && __builtin_cpu_supports("sse3") && !__builtin_cpu_supports("avx")); }
E
tailor-cc --target=i686-linux-gnu -O2 -static a.c -o a
qemu-i386 -cpu n270 ./a
tailor-cc --target=i686-linux-gnu -O2 -fclone-targets=x86-64-v2 -fhotspot=main -c a.c 2>said
[ ! -s said ]
