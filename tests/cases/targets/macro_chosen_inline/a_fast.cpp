// An inline function that picks its body by a feature macro, and its callers, stay in their file.
// FLAGS: -O0
// FLAGS: -O2
// CPUS: Nehalem Haswell
template <typename T> __attribute__((noinline)) int call(T shape) { return shape.area(); }
#pragma GCC target("avx2")
#include "shape.h"
int fast(int side) { return call(Square{side}); }
