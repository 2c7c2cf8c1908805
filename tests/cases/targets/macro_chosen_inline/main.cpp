template <typename T> __attribute__((noinline)) int call(T shape) { return shape.area(); }
#include "shape.h"
volatile int side = 9;
int main() { return call(Square{side}) != 81 || (__builtin_cpu_supports("avx2") && fast(side) != 81); }
