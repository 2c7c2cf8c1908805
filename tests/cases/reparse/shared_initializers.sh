#!/bin/sh
# A variable that many files define is initialized, though the file whose copy is kept uses it only at some levels.
set -e
echo 'int seven(); template <int N> inline int value = seven();' >shared.h
echo '#include "shared.h"
int seven() { return 7; }
int main() { return value<0> != 7; }' >main.cpp
for test in ifdef ifndef; do
  printf '#include "shared.h"\n#%s __AVX2__\n#define USE value<0>\n#else\n#define USE 0\n#endif\nint use() { return USE; }\n' $test >first.cpp
  for linker in bfd gold lld mold; do
    tailor-c++ -O2 -fuse-ld=$linker -fclone-reparse first.cpp main.cpp
    qemu-x86_64 -cpu qemu64 ./a.out
    qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null
  done
  tailor-c++ -O2 -flto -fclone-reparse -c first.cpp 2>&1 | grep -q "'value<0>' is initialized only at some levels"
done

# One with a constant value links under ThinLTO too. Nothing can tell whether the value is every level's, which gets a warning.
echo 'int seven(); inline int (*call)() = seven; inline int blank;' >shared.h
echo '#include "shared.h"
int seven() { return 7; }
int use();
int main() { return call() + blank != 7 || use() % 7; }' >main.cpp
for test in ifdef ifndef; do
  printf '#include "shared.h"\n#%s __AVX2__\n#define USE call() + blank\n#else\n#define USE 0\n#endif\nint use() { return USE; }\n' $test >first.cpp
  tailor-c++ -O2 -flto=thin -fuse-ld=lld -fclone-reparse first.cpp main.cpp 2>log
  qemu-x86_64 -cpu qemu64 ./a.out
  qemu-x86_64 -cpu Haswell ./a.out 2>/dev/null
  [ "$(grep -c 'warning:' log)" = 1 ]
  grep -q "first.cpp:7:.*uses 'call' only at some levels" log
done
