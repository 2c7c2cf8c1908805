#!/bin/sh
# A Windows object has its clones and their records. tests/wine runs such code.
set -e
echo '__attribute__((clone)) inline void bump(int *v, int n) { for (int i = 0; i < n; i++) v[i]++; }
void (*kept)(int *, int) = bump;
__attribute__((target("avx2"))) void own(int *v) { for (int i = 0; i < 8; i++) v[i] *= 77; }' >a.cpp
tailor-c++ --target=x86_64-w64-mingw32 -O2 -S a.cpp
clang --target=x86_64-w64-mingw32 -c a.s
llvm-ar r liba.a a.o
tailor inspect liba.a | grep -A3 '^bump(int\*, int) in a.o: cloned' | grep -q 'x86-64-v3 *[1-9][0-9]* bytes'
tailor inspect --check liba.a
clang++ --target=x86_64-w64-mingw32 -O2 -w -c a.cpp
tailor inspect --check a.o >found && exit 1
grep -q '^own(int\*): .*avx' found
head -c 200 a.o >cut.o
tailor inspect cut.o 2>said && exit 1
grep -q 'cut.o: .*truncated or damaged' said
