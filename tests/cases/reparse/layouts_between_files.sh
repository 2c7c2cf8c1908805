#!/bin/sh
# A type whose layout differs by level passes between reparsed files, and a plain file's call fails to link.
set -e
cat >batch.h <<'C'
#if defined __AVX512F__
#define LANES 16
#elif defined __AVX2__
#define LANES 8
#else
#define LANES 4
#endif
typedef int pack __attribute__((vector_size(4 * LANES)));
struct batch { pack cells; int count; };
extern struct batch spare;
void fill(struct batch *);
int count(const struct batch *);
pack twice(pack);
C
cat >batch.c <<'C'
#include "batch.h"
struct batch spare = {.count = LANES};
void fill(struct batch *b) { b->cells = (pack){0} + 3, b->count = LANES; }
int count(const struct batch *b) { return b->count; }
pack twice(pack x) { return x + x; }
C
cat >main.c <<'C'
#include <stdio.h>
#include "batch.h"
static int (*volatile counter)(const struct batch *) = count;
int main(void) {
  struct batch own;
  fill(&own);
  printf("%d %d %d\n", counter(&own), count(&spare), twice(own.cells)[LANES - 1]);
}
C
for flags in -O0 -O2 '-O2 -g -flto=thin -fuse-ld=lld' '-O2 -fuse-ld=gold -Wl,--gc-sections -ffunction-sections'; do
  rm -f libbatch.a
  tailor-cc -w $flags -fclone-reparse -c batch.c main.c
  tailor-llvm-ar rcs libbatch.a batch.o
  tailor-cc $flags main.o libbatch.a -o program
  [ "$(qemu-x86_64 -cpu qemu64 ./program)" = '4 4 6' ]
  [ "$(qemu-x86_64 -cpu Haswell ./program 2>/dev/null)" = '8 8 6' ]
  ./program | grep -qE '^(4 4|8 8|16 16) 6$'
done
tailor inspect --check batch.o

tailor-cc -O2 -fPIC -fclone-reparse -c batch.c main.c 2>log
grep -q "batch.h:11:6: warning: .*'fill' is no longer exported, because 'struct batch' has 'cells' .*-fclone-opaque" log
tailor-cc -shared batch.o main.o -o both.so
tailor-cc -w -O2 -fPIC -c main.c -o plain.o
tailor-cc -w -O2 -fPIC -fclone-reparse -fclone-targets=x86-64-v3 -c main.c -o fewer.o
for linker in bfd gold lld mold; do
  for caller in plain.o fewer.o; do
    for kind in -pie -shared; do
      if tailor-cc -fuse-ld=$linker $kind $caller batch.o -o wrong 2>log; then exit 1; fi
      grep -q fill log
    done
  done
done
