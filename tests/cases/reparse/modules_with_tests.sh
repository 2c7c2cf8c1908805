#!/bin/sh
# A module that got one of tailor's diagnostics can be imported, and headers in clang's modules and
# in precompiled headers count as others do.
set -e
cat >m.cppm <<'C'
export module m;
__attribute__((optimize("no-such-option"))) void warned() {}
#pragma clang diagnostic ignored "-Wignored-attributes"
#ifdef __AVX2__
export int level() { return 3; }
#else
export int level() { return 1; }
#endif
C
echo 'import m; int main() { return level() % 2 != 1; }' >user.cpp
for flag in -fclone-reparse -Rpass-missed=tailor; do
  tailor-c++ -std=c++20 -O2 $flag -c m.cppm -fmodule-output=m.pcm 2>said
  grep -q "this test" said
  tailor-c++ -std=c++20 -O2 $flag -fmodule-file=m=m.pcm user.cpp m.o
  ./a.out
done

printf '#ifdef __AVX2__\n#define LEVEL 3\n#else\n#define LEVEL 1\n#endif\n' >level.h
echo 'module level { header "level.h" export * }' >module.modulemap
printf '#include "level.h"\nint main(void) { return LEVEL != (__builtin_cpu_supports("x86-64-v3") ? 3 : 1); }\n' >a.c
check() {
  tailor-cc -O2 -fclone-reparse "$@" a.c
  for level in $(tailor cpu --levels); do TAILOR_CPU=$level ./a.out; done
}
check -fmodules -fmodules-cache-path=cache
tailor-cc -O2 -fclone-reparse -fmodules -fmodule-name=level -Xclang -emit-module -xc -c module.modulemap -o level.pcm
check -fmodules -fno-implicit-modules -fmodule-file=level.pcm
check -fmodules -fno-implicit-modules -fprebuilt-module-path=.
sed -i 1d a.c
echo 'int other(void);' >other.h
tailor-cc -O2 -fclone-reparse -xc-header level.h -o first.pch
tailor-cc -O2 -fclone-reparse -include-pch first.pch -xc-header other.h -o second.pch
check -include-pch second.pch
tailor-cc -fclone-reparse -no-integrated-cpp -c a.c 2>said && exit 1
grep -q 'cannot be combined with -no-integrated-cpp' said

echo 'int level = LEVEL;' >b.c
tailor report --build '$CC -O2 -xc-header level.h -o level.pch && $CC -O2 -include-pch level.pch -c b.c' >page
grep -q 'level.h:1' page
