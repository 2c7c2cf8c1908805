#define TARGET __attribute__((target("avx")))
#include "shared.h"
#define DEFINE(T, v) TARGET T ours(int offset, T a, double scale, T b) BODY(v)
EACH(DEFINE)
__attribute__((noinline)) static One baseline(One x) { return {x.v + x.v}; }

TARGET static bool calls_out() {
  Quad q = {1, 2, 3, 4};
  try {
    if (library(q, q, q, q, q, q, q, q + 1, q + 2, q + 3)[3] != 27) return false;
    if (library(1, One{q}, 2, One{q * 3}).v[3] != 17 || baseline(One{q}).v[3] != 8) return false;
  } catch (...) {
    return false;
  }
#define CALL(T, v) &&works<T>(library) && works<T>(ours)
  return true EACH(CALL);
}

int main() {
  if (!__builtin_cpu_supports("avx")) return 77;
  One small = {{1, 2, 3, 4}}, large = {{2, 4, 6, 8}};
  return !calls_out() | !library_calls_ours() << 1 | (ours(1, small, 2, large).v[3] != 9) << 2;
}
