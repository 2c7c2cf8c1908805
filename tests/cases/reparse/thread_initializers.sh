#!/bin/sh
# Another file sees a thread-local variable initialized at just the levels that have an initializer.
set -e
cat >own.cpp <<'C'
int five() { volatile int five = 5; return five; }
#ifdef __AVX2__
thread_local int low, high START(6);
#else
thread_local int low = five(), high;
#endif
thread_local int both START(7);
C
cat >main.cpp <<'C'
#include <cstdio>
extern thread_local int low, high, both;
int main() { std::printf("%d%d%d", low, high, both); }
C
runs() { [ "$(qemu-x86_64 -cpu qemu64 ./a.out) $(qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null)" = "$1" ]; }
for flags in -O0 -O2 '-O2 -flto -fuse-ld=lld'; do
  tailor-c++ $flags -fclone-reparse '-DSTART(n)== five() - 5 + n' own.cpp main.cpp
  runs '507 067'
  tailor-c++ $flags -fclone-reparse '-DSTART(n)=' own.cpp main.cpp
  runs '500 000'
done
