#!/bin/sh
# A function has the pragmas of the place where it is written, through a module, a partition, a
# header unit or a precompiled header. Neither side's pragmas reach the other.
set -e
cat > code.h <<'C'
template <class T> [[gnu::noinline]] bool plain(T x) { return x + 1 < x; }
#pragma GCC push_options
#pragma GCC optimize("wrapv")
template <class T> bool generic(T x) { return x + 1 < x; }
template <class T> struct Holder { static bool member(T x) { return x + 1 < x; } };
inline bool inlined(int x) { return x + 1 < x; }
inline auto lambda = [](auto x) { return x + 1 < x; };
inline auto maker() { return [](auto x) { return x + 1 < x; }; }
bool declared(int x);
#pragma GCC target("popcnt")
template <class T> [[gnu::noinline]] int ones(T x) { return __builtin_popcount(x); }
#ifndef LEAVE_OPEN
#pragma GCC pop_options
#endif
C
cat > use.h <<'C'
#ifdef __POPCNT__
#error the target has leaked
#endif
bool declared(int x) { return x + 1 < x; }
[[gnu::noinline]] bool own(int x) { return x + 1 < x; }
volatile int top = __INT_MAX__;
int main() {
  int x = top;
  return !(generic(x) && Holder<int>::member(x) && inlined(x) && lambda(x) && maker()(x) && declared(x))
    | plain(x) << 1 | own(x) << 2 | (ones(x) != 31) << 3;
}
C
cxx="tailor-c++ -std=c++20 -O2 -Wno-experimental-header-units"
check() {
    printf '#pragma GCC optimize("wrapv")\n%s\n#pragma GCC reset_options\n' "$1" > main.cpp
    [ -z "$3" ] || echo "$1" > main.cpp
    echo '#include "use.h"' >> main.cpp
    $cxx main.cpp $2 -o main
    ./main
    objdump -d main > code
    grep -q popcnt code
}

printf 'export module m:part;\nexport extern "C++" {\n#include "code.h"\n}\n' > part.cppm
printf 'export module m;\nexport import :part;\n' > m.cppm
$cxx -w --precompile part.cppm -o m-part.pcm
$cxx -fprebuilt-module-path=. --precompile m.cppm -o m.pcm
check 'import m;' '-fprebuilt-module-path=. m.pcm m-part.pcm'

printf 'export module one;\nexport extern "C++" {\n#include "code.h"\n}\n' > one.cppm
$cxx -w -c one.cppm -fmodule-output=one.pcm
check 'import one;' '-fmodule-file=one=one.pcm one.o'

$cxx -w -DLEAVE_OPEN -fmodule-header code.h -o unit.pcm
check 'import "code.h";' -fmodule-file=unit.pcm
check 'import "code.h";' -fmodule-file=unit.pcm without-pragma

printf 'module;\n#include "code.h"\nexport module global;\n' > global.cppm
for name in plain generic Holder inlined lambda maker declared ones; do echo "export using ::$name;"; done >> global.cppm
$cxx --precompile global.cppm -o global.pcm
check 'import global;' '-fmodule-file=global=global.pcm global.pcm'

echo 'module code { header "code.h" }' > code.modulemap
check '#include "code.h"' '-std=c++17 -fmodules -fmodule-map-file=code.modulemap -fmodules-cache-path=cache'

$cxx -xc++-header code.h -o code.pch
check '' '-include-pch code.pch'
