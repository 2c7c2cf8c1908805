#!/bin/sh
# A counting build (what `tailor profile` makes) links when two files share a marked inline function that asks about the CPU.
set -e
cat >shared.h <<'E'
__attribute__((clone)) inline int pick(int *cells, int count) {
  return __builtin_cpu_supports("avx2") ? cells[count] : cells[0];
}
E
cat >one.cpp <<'E'
#include "shared.h"
int one(int *cells, int count) { return pick(cells, count); }
E
cat >main.cpp <<'E'
#include "shared.h"
int one(int *, int), cells[8];
int main(int count, char **) { return one(cells, count) + pick(cells, count); }
E
tailor-c++ -O2 -w -fprofile-generate one.cpp main.cpp -o program
./program
