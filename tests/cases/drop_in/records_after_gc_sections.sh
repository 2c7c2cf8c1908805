#!/bin/sh
# Under --gc-sections, every linker keeps the records of the functions that it keeps, and no others.
set -e
cat >kernel.cpp <<'E'
#define KERNEL(name) __attribute__((noinline)) void name(unsigned *cells, int count) { \
    for (int i = 0; i < count; i++) cells[i] = cells[i] * cells[i] + __builtin_popcount(cells[i]); }
KERNEL(plain)
KERNEL(unused)
inline KERNEL(shared)
__attribute__((target("avx2"))) KERNEL(own)
__attribute__((cold, clone)) KERNEL(marked)
KERNEL(cost_in_$)
unsigned cells[99];
int main(int count, char **) {
  plain(cells, 98 + count), shared(cells, 98 + count), marked(cells, 98 + count);
  cost_in_$(cells, 98 + count);
  if (__builtin_cpu_supports("avx2")) own(cells, 98 + count);
}
E
for flags in '' -ffunction-sections '-ffunction-sections -fno-integrated-as'; do
  tailor-c++ -O2 $flags -c kernel.cpp
  for linker in bfd gold lld mold; do
    clang -fuse-ld=$linker -Wl,--gc-sections kernel.o -o program
    ./program
    tailor inspect program >report
    for name in plain shared marked cost_in; do grep -q "^$name.*: cloned" report; done
    [ -z "$flags" ] || [ "$(grep -c unused report)" = 0 ]
    tailor inspect --check program
  done
done
