#!/bin/sh
# However a program overstates alignment, and whichever file says so, a clone does not check it.
set -e
cat >shared.h <<'E'
struct alignas(64) Row { float cells[64]; };
void snap_row(Row &row);
extern "C" float table[64] __attribute__((aligned(64)));
extern char *volatile odd;
E
cat >other.cpp <<'E'
#include "shared.h"
void snap_row(Row &row) { for (int i = 0; i < 8; i++) row.cells[i] = __builtin_floorf(row.cells[i]); }
E
cat >table.s <<'E'
  .data
  .p2align 6
  .fill 4, 4, 0
  .globl table, replaced
table: .fill 64, 4, 0
replaced: .fill 64, 4, 0
  .section .note.GNU-stack,"",@progbits
E
cat >main.cpp <<'E'
#include "shared.h"
#define KERNEL __attribute__((noinline)) MARK
#define SNAP(cells, count) for (int i = 0; i < count; i++) cells[i] = __builtin_floorf(cells[i])
// The baseline's own vectors need 16 bytes.
alignas(64) char pool[4096];
char *volatile odd = pool + 16;
KERNEL void by_reference(Row &row) { SNAP(row.cells, 64); }
KERNEL void assumed(float *cells) { SNAP(((float *)__builtin_assume_aligned(cells, 32)), 64); }
KERNEL void unreachable(float *cells) {
  if ((unsigned long)cells % 32) __builtin_unreachable();
  SNAP(cells, 64);
}
__attribute__((noinline, assume_aligned(64))) float *fetch() { return (float *)odd; }
KERNEL void returned() { float *cells = fetch(); SNAP(cells, 64); }
KERNEL void declared() { SNAP(table, 64); }
extern "C" { __attribute__((weak, aligned(64))) float replaced[64]; }
KERNEL void overridden() { SNAP(replaced, 64); }
__attribute__((noinline, weak)) void take(Row) {}
KERNEL void by_value(Row *row, float *cells, int count) { SNAP(cells, count); take(*row); }
KERNEL void across_files(Row &row, float *cells, int count) { SNAP(cells, count); snap_row(row); }
KERNEL void copied(Row *to, const Row *from, float *cells, int count) {
  __builtin_memcpy(to->cells, from->cells, 64);
  SNAP(cells, count);
}
int main(int count, char **) {
  by_reference(*(Row *)odd), assumed((float *)odd), unreachable((float *)odd), returned(), declared();
  overridden(), by_value((Row *)odd, (float *)odd, 40 + count);
  across_files(*(Row *)odd, (float *)odd, 40 + count);
  copied((Row *)odd, (Row *)(odd + 1024), (float *)odd, 40 + count);
}
E
for flags in -O2 '-O3 -flto=thin' '-O2 -flto'; do
  for mark in '' '__attribute__((clone))'; do
    tailor-c++ $flags -DMARK="$mark" -fuse-ld=lld main.cpp other.cpp table.s -o program
    tailor inspect program | grep -q by_reference
    for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./program; done
  done
done
