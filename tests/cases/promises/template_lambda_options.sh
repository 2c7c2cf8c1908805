#!/bin/sh
# A lambda that a template holds outside any function has the pragmas' options, through a module too.
set -e
cat >lambdas.h <<'E'
#pragma GCC push_options
#pragma GCC optimize("wrapv")
#pragma GCC target("popcnt,bmi2")
template <class T> struct Holder {
  static inline auto shared = [](T x) { return x + 1 < x; };
  bool (*own)(T) = [](T x) { return x + 1 < x; };
  static inline auto deposit = [](T x) { return __builtin_ia32_pdep_si(x, 6); };
};
template <class T> inline auto last = [](T x) { return x + 1 < x; };
#pragma GCC pop_options
E
cat >main.cpp <<'E'
#ifdef IMPORTS
import m;
#else
#include "lambdas.h"
#endif
volatile int top = __INT_MAX__;
int main() { return !(Holder<int>::shared(top) && Holder<int>{}.own(top) && last<int>(top) && Holder<int>::deposit(top) == 6); }
E
tailor-c++ -std=c++20 -O2 main.cpp -o main
qemu-x86_64 -cpu Haswell ./main 2>/dev/null
(echo 'export module m; export {' && cat lambdas.h && echo '}') >m.cppm
tailor-c++ -std=c++20 -O2 --precompile m.cppm -o m.pcm
tailor-c++ -std=c++20 -O2 -DIMPORTS -fmodule-file=m=m.pcm main.cpp m.pcm -o main
qemu-x86_64 -cpu Haswell ./main 2>/dev/null
