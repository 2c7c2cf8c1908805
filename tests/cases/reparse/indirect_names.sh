#!/bin/sh
# Other files reach a level's text through an ifunc, an alias and a thread-local variable, and only its initializers run.
set -e
cat >lanes.cpp <<'C'
#ifdef __AVX2__
#define LANES 8
int late();
thread_local int own = late();
#else
#define LANES 4
thread_local int own;
#endif
extern "C" {
static int chosen() { return LANES; }
static int named() { return LANES; }
static auto choose() { return chosen; }
int by_ifunc() __attribute__((ifunc("_ZL6choosev")));
int by_alias() __attribute__((alias("_ZL5namedv")));
}
int registered;
template <int N> struct Kernel { static inline int id = registered += N; static inline thread_local int scratch = registered; };
int use() { return Kernel<LANES>::id + Kernel<LANES>::scratch; }
C
cat >main.cpp <<'C'
#include <cstdio>
extern "C" int by_ifunc(), by_alias();
extern thread_local int own;
extern int registered;
int late() { return 9; }
int use();
int main() { std::printf("%d %d %d %d %d\n", by_ifunc(), by_alias(), own, registered, use()); }
C
for level in -O0 -O2; do
  TAILOR_VERIFY_EACH=1 tailor-c++ -w $level -fclone-reparse lanes.cpp main.cpp
  [ "$(qemu-x86_64 -cpu qemu64 ./a.out)" = '4 4 0 4 8' ]
  [ "$(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null)" = '8 8 9 8 16' ]
done
